"""Files that each release wrote open whole, and carry on."""

import io
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lexcli
from tests.runs.conftest import made  # noqa: F401

SHORT = "--steps 512 --episodes 20 --seed 1"
LEWIS = "--updates 3 --batch-size 8 --hidden 4 --values 3 --seed 1"
LAMPS = f"train --env game.py:Lamps-v0 --engine sb3 --size 4 {SHORT}"
SWEEPS = {
    "filex.csv": ("filex --alpha 0.5,2 -o filex.csv", 2),
    "sweep.csv": (f"train --size 4,8 {SHORT} -o sweep.csv", 2),
    "trace.csv": (f"train --size 4,8 --trace {SHORT} -o trace.csv", 1),
    "lexicon.csv": (f"train --size 4 --lexicon {SHORT} -o lexicon.csv", 2),
    "kept/train.csv": (
        f"train --size 4,8 {SHORT} --runs-dir kept --columns size,entropy -o short.csv",
        1,
    ),
    "study/paper-nav-size.csv": (
        f"compare --only size --size 4,8,16 --keep-failed {SHORT} --runs-dir study",
        1,
    ),
    "lamps.csv": (f"{LAMPS} -o lamps.csv", 1),
    "trains.csv": (f"train --size 4,8 {SHORT} -o trains.csv", 1),
    "lewises.csv": (f"lewis --size 3,4 {LEWIS} -o lewises.csv", 1),
}


@pytest.fixture(autouse=True)
def files(tmp_path):
    for release in Path(__file__).parent.glob("*/files"):
        shutil.copytree(release, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("name", SWEEPS)
def test_a_sweep_is_found_whole_and_grows(name, cli, made):  # noqa: F811
    command, runs = SWEEPS[name]
    released, then = Path(name).read_bytes(), pd.read_csv(name)
    result = cli(*command.split(), "--runs", runs, "--jobs", 1)
    assert result.exit_code == 0, result.stderr
    assert made == []
    assert Path(name).read_bytes() == released

    result = cli(*command.split(), "--runs", runs + 1, "--jobs", 1)
    assert result.exit_code == 0, result.stderr
    now = pd.read_csv(name)
    assert len(now) == len(then) * (runs + 1) // runs
    assert set(made).isdisjoint(then["seed"])
    old_rows = now[now["seed"].isin(then["seed"])].reset_index(drop=True)
    pd.testing.assert_frame_equal(old_rows[then.columns], then)


def test_a_trace_and_a_plain_sweep_are_told_apart(cli):
    assert "with --trace" in cli(*SWEEPS["trace.csv"][0].replace("--trace", "").split()).stderr
    assert "without --trace" in cli(*SWEEPS["sweep.csv"][0].split(), "--trace").stderr


@pytest.mark.parametrize(
    ("name", "command"),
    [("lamps", "train --env game.py:Lamps-v0"), ("train", "train"), ("lewis", "lewis")],
)
def test_agents_give_their_row_again(name, command, cli):
    result = cli(*command.split(), "--load", f"{name}.npz")
    then = pd.read_csv(f"{name}.csv")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(result.stdout))[then.columns], then)


def test_a_partition_gives_its_grammar_again(tmp_path):
    again = lexcli.grammar(partition=tmp_path / "classes.tsv")
    assert again.rows == lexcli.grammar(classes=4).rows
