import pytest

from lexcli.core.settings import flag
from lexcli.core.wording import spelling
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings


@pytest.fixture(autouse=True)
def advice_as_flags():
    with spelling(lambda name, value: f"{flag(name)} {value or ''}".strip()):
        yield


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save text or bytes under a name, and give its symbols: read("a.tok", "1 2")."""
    folder = tmp_path_factory.mktemp("corpora")

    def read(name, contents, **settings):
        path = folder / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        (corpus,) = read_corpora([path], CorpusSettings(**settings))
        return [corpus.alphabet[code] for code in corpus.series]

    return read


@pytest.fixture
def tiny_blocks(monkeypatch):
    """Put a block boundary every few words."""
    monkeypatch.setattr("lexcli.corpus.blocks.BLOCK_CHARACTERS", 23)
