"""Saved agents."""

import json
from pathlib import Path

import numpy as np
import pytest

import lexcli
from lexcli.models.train.storage import read_agents

FIRST_FORMAT = Path(__file__).parent / "fixtures" / "agents-format-1.npz"


def altered(tmp_path, about=(), **arrays):
    stored = dict(np.load(FIRST_FORMAT))
    stored["about"] = json.dumps(json.loads(str(stored["about"])) | dict(about))
    np.savez(tmp_path / "altered.npz", **stored | arrays)
    return tmp_path / "altered.npz"


def test_the_first_format_still_opens():
    run = lexcli.load_agents(FIRST_FORMAT)
    assert (run.settings.size, run.seed, run.steps_taken) == (8, 1, 5120)
    assert run.entropy == pytest.approx(2.382, abs=0.01)
    assert run.success_rate > 0.99


@pytest.mark.parametrize(
    "given", [{}, {"game": "signal", "agents": "printed"}, {"engine": "sb3"}], ids=str
)
def test_loading_gives_the_same_row(tmp_path, given):
    run = lexcli.train(steps=64, buffer_size=64, save=tmp_path / "agents é", **given)
    assert lexcli.load_agents(tmp_path / "agents é").row() == run.row()
    assert len(list(lexcli.load_agents(tmp_path / "agents é", episodes=7).messages())) == 7


@pytest.mark.parametrize(
    ("about", "arrays", "message"),
    [
        ({"version": 3}, {}, "later lexcli"),
        ({"format": "other"}, {}, "another model"),
        ({"settings": {"size": 0}}, {}, "bad setting, size"),
        ({"settings": {"size": 9}}, {}, "damaged"),
        ({"interface": {"sees": 2, "actions": 2, "side": 9}}, {}, "damaged"),
        ({"steps_taken": float("inf")}, {}, "damaged"),
        ({}, {"log_std": np.array([0, np.nan])}, "damaged"),
        ({}, {"log_std": np.array([0, {}], object)}, "damaged"),
    ],
)
def test_unsound_files_are_refused(tmp_path, about, arrays, message):
    with pytest.raises(lexcli.InputError, match=message):
        lexcli.load_agents(altered(tmp_path, about, **arrays))


def test_a_damaged_file_is_refused_or_reads_the_same(tmp_path):
    whole, file, random = FIRST_FORMAT.read_bytes(), tmp_path / "a.npz", np.random.default_rng(0)
    weights = read_agents(FIRST_FORMAT).weights
    for place in random.integers(len(whole), size=150):
        flipped = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        for content in (whole[:place], flipped):
            file.write_bytes(content)
            try:
                np.testing.assert_equal(read_agents(file).weights, weights)
            except lexcli.InputError as error:
                assert "a.npz" in str(error)


def test_a_file_cannot_choose_a_module_to_import(tmp_path):
    file = altered(tmp_path, {"settings": {"size": 8, "env": "somewhere:Game-v0"}})
    with pytest.raises(lexcli.InputError, match="if you trust it"):
        lexcli.load_agents(file)


def test_train_loads_agents_and_writes_their_files_but_never_over_them(tmp_path):
    saved, said = tmp_path / "agents.npz", tmp_path / "said.jsonl"
    run = lexcli.train(steps=64, buffer_size=64, episodes=5, save=saved)
    assert lexcli.train(load=saved).row() == run.row()
    lexcli.train(load=saved, episodes=7, messages=said)
    assert len(said.read_text().splitlines()) == 7
    for keywords in ({"size": 8}, {"seed": 0}, {"messages": saved, "overwrite": True}):
        with pytest.raises(lexcli.InputError, match=next(iter(keywords))):
            lexcli.train(load=saved, **keywords)
