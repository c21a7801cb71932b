import pytest

from lexcli.runs.pools import Batch


@pytest.fixture
def made(monkeypatch):
    """The seeds of the runs that are really made in this process."""
    seeds, measure = [], Batch.measure

    def counting(batch, *arguments, **keywords):
        seeds.extend(batch.runs["seed"].tolist())
        return measure(batch, *arguments, **keywords)

    monkeypatch.setattr(Batch, "measure", counting)
    return seeds
