"""No output replaces an input, a running sweep's file or, unasked, anything else of the user's."""

import json
import signal
import time
from pathlib import Path

import pytest

from lexcli.core.outputs import locked

GRID = ["filex", "--beta", "1:50:8", "--iterations", 50]


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_figure_replaces_only_one_of_ours_unasked(cli, suffix, start):
    figure = Path(f"my plot é.{suffix}")
    figure.write_text("a photograph")
    assert "--overwrite" in cli(*GRID, "--figure", figure).stderr
    assert figure.read_text() == "a photograph"
    assert cli(*GRID, "--figure", figure, "--overwrite").stdout.startswith("alpha,")
    first = figure.read_bytes()
    assert first.startswith(start)
    assert (
        cli(*GRID, "--figure", figure, "--title", "Again", "--figure-size", "85mm").exit_code == 0
    )
    assert figure.read_bytes() != first


def test_a_figure_never_replaces_an_input(cli):
    Path("runs.svg").write_text(cli(*GRID).stdout)
    assert "is an input" in cli("compare", "runs.svg", "--figure", "runs.svg", "--overwrite").stderr


def test_the_file_behind_standard_input_is_an_input(cli, spawn):
    Path("q.csv").write_text(rows := cli(*GRID).stdout)
    with Path("q.csv").open() as source:
        process = spawn("compare", "-", "-o", "q.csv", "--overwrite", stdin=source)
        assert "q.csv is an input" in process.communicate()[1]
    assert Path("q.csv").read_text() == rows


@pytest.mark.parametrize(
    "command",
    [
        "lexicon -o runs.csv",
        "filex --summary -o runs.csv",
        "filex -o runs.csv.meta.json",
        "train --save runs.csv",
        "grammar --save-partition runs.csv",
    ],
)
def test_every_writer_respects_a_running_sweep(cli, command):
    with locked(Path("runs.csv")):
        assert "another lexcli is writing" in cli(*command.split(), "--overwrite").stderr


def test_two_outputs_cannot_share_a_name(cli):
    assert "named for --output too" in cli("train", "-o", "a.csv", "--save", "./a.csv").stderr


def test_a_finished_sweep_gives_its_summary_and_keeps_its_rows(cli):
    cli(*GRID, "--seed", 1, "-o", "grid.csv")
    rows = Path("grid.csv").read_text()
    result = cli(*GRID, "-o", "grid.csv", "--summary")
    assert result.stdout == cli(*GRID, "--seed", 1, "--summary").stdout
    assert Path("grid.csv").read_text() == rows


def test_the_advice_on_adding_a_value_works(cli):
    cli("filex", "--beta", "1,2", "-o", "grid.csv")
    advice = cli("filex", "--beta", 8, "-o", "grid.csv").stderr
    assert "--beta 1,8" in advice
    assert cli("filex", "--beta", "1,8", "-o", "grid.csv").exit_code == 0
    assert [line.split(",")[1] for line in Path("grid.csv").read_text().split()[1:]] == [*"182"]


def test_json_results_are_not_replaced_by_others_unasked(cli):
    cli(*GRID, "-o", "run.json")
    first = Path("run.json").read_text()
    assert cli(*GRID, "--size", 3, "-o", "run.json").exit_code == 2
    assert cli(*GRID, "-o", "run.json").exit_code == 0
    assert Path("run.json").read_text() == first
    cli(*GRID, "-o", "run.json", "--overwrite")
    assert Path("run.json").read_text() != first


def test_a_lone_run_into_json_leaves_only_that_file(cli):
    assert [cli("filex", "-o", "run.json").exit_code for _ in range(2)] == [0, 2]
    assert list(Path().iterdir()) == [Path("run.json")]


@pytest.mark.parametrize(
    ("first", "more", "theirs"),
    [("runs.csv", ["--figure", "photo.svg"], "photo.svg"), ("runs.tex", [], "runs.tex")],
)
def test_no_advice_on_another_file_costs_the_stored_runs(cli, first, more, theirs):
    cli(*GRID, "-o", first)
    Path(theirs).write_text("the user's own")
    assert "exists; delete it" in cli(*GRID, "-o", first, *more).stderr
    Path(theirs).unlink()
    assert "8 of the 8 runs are already" in cli(*GRID, "-o", first).stderr


@pytest.mark.parametrize(("sweep", "column"), [("1:9:3", "tau"), ("5", "mean")])
def test_a_misspelt_column_of_the_summary_is_refused_before_the_work(cli, sweep, column):
    command = ["filex", "--beta", sweep, "--lexicon", "--summary", "--runs-dir", "kept"]
    assert "no column 'taw'" in cli(*command, "--columns", "taw").stderr
    assert not Path("kept/filex.csv").exists()
    assert cli(*command, "--columns", column).stdout.startswith(column)


def test_messages_and_meanings_can_share_a_folder(cli):
    files = ["--messages", "said", "--meanings", "said"]
    cli("train", "--steps", 256, "--episodes", 2, "--runs", 2, *files)
    assert len(list(Path("said").glob("*.meanings.jsonl"))) == 2
    assert len(list(Path("said").iterdir())) == 4


def test_a_sweep_into_json_keeps_its_runs_when_it_is_terminated(cli, spawn):
    command = ["filex", "--beta", "100:1000:200", "--iterations", "1e4", "-o", "long.json"]
    process, kept = spawn(*command, "--jobs", 1), Path("long.json.runs/filex.csv")
    while not (kept.exists() and kept.read_text().count("\n") > 3):
        assert process.poll() is None
        time.sleep(0.01)
    assert not list(Path().glob(".*.json"))  # So not even kill -9 leaves a draft.
    process.terminate()
    assert "carries on" in process.communicate()[1]
    assert process.returncode == 128 + signal.SIGTERM
    assert list(Path().rglob(".*")) == []
    assert "already in" in cli(*command).stderr
    assert len(json.loads(Path("long.json").read_text())["rows"]) == 200
