"""Never lose a run."""

import json
import resource
import signal
import tempfile
import time
from itertools import chain
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexcli
from lexcli.core.outputs import locked
from tests.runs import toy

SWEEP = {"beta": "1,2,2,5", "size": 3, "iterations": 4, "runs": 2}
LONG = ["filex", "--beta", "100:1000:200", "--iterations", "1e4", "-o", "long.csv"]


@given(st.floats(0, 1), st.sampled_from([{}, {"lexicon": True}, {"trace": True}]), st.booleans())
def test_a_file_cut_at_any_byte_ends_as_an_unbroken_one(share, detail, zeros):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "runs.csv")
        rows = lexcli.sweep(**SWEEP, **detail, output=path)
        whole = path.read_bytes()
        cut = whole[: int(share * len(whole))]
        path.write_bytes(cut + b"\0" * 20 * (zeros and b"\n" in cut))
        assert lexcli.sweep(**SWEEP, **detail, output=path) == rows
        assert path.read_bytes() == whole


def test_more_runs_and_values_make_only_the_missing_runs(tmp_path, made):
    path = tmp_path / "runs.csv"
    first = lexcli.sweep(beta="2,4", runs=2, seed=5, output=path)
    grown = lexcli.sweep(beta="1,2,3,4", runs=3, jobs=1, output=path)
    assert sorted(made) == sorted(grown.columns["seed"])
    assert all(row in list(grown) for row in first)
    assert grown == lexcli.sweep(beta="1,2,3,4", runs=3, seed=5)


def test_a_lone_run_becomes_the_first_of_its_repeats(tmp_path, made):
    (first,) = lexcli.sweep(seed=5, output=tmp_path / "runs.csv")
    assert lexcli.sweep(runs=3, output=tmp_path / "runs.csv")[0] == first
    assert len(made) == 3


def test_stored_rows_stay_when_a_later_sweep_lacks_them(tmp_path):
    path = tmp_path / "runs.csv"
    lexcli.sweep(beta="1,2,3", output=path)
    before = set(path.read_text().splitlines())
    assert lexcli.sweep(beta="3,9", output=path).columns["beta"] == [3, 9]
    after = path.read_text().splitlines()
    assert [line.split(",")[1] for line in after[1:]] == ["3", "9", "1", "2"]
    assert before < set(after)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (["--size", 32], "--size 64, not 32"),
        (["--seed", 2], "--seed 1, not 2"),
        (["--beta", "7,8"], "--beta 1, 2, not 7"),
        (["--exact"], "diversity"),
    ],
)
def test_another_experiment_is_refused_and_left_alone(cli, tmp_path, change, named):
    first = {"--beta": "1,2", "--seed": 1}
    cli("filex", *chain(*first.items()), "-o", "runs.csv")
    first.pop(change[0], None)
    command = ["filex", *chain(*first.items()), "-o", "runs.csv"]
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    refused = cli(*command, *change)
    assert refused.exit_code == 2
    assert named in refused.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
    assert cli(*command, *change, "--overwrite").exit_code == 0
    assert Path("runs.csv").read_text() == cli(*command[:-2], *change).stdout


def test_overwriting_waits_for_a_run_and_says_how_to_carry_on(tmp_path, caplog):
    def stop(done, total):
        if path.read_bytes() != before:
            raise KeyboardInterrupt

    path = tmp_path / "runs.csv"
    toy.sweep(path, runs=9)
    before = path.read_bytes()
    with pytest.raises(lexcli.InputError, match="jobs"):
        lexcli.sweep(output=path, overwrite=True, jobs=-5)
    assert path.read_bytes() == before
    with pytest.raises(KeyboardInterrupt), caplog.at_level("INFO", "lexcli"):
        lexcli.sweep(runs=9, output=path, overwrite=True, progress=stop)
    assert "command without overwrite=True carries on" in caplog.text


def test_overwriting_spares_a_damaged_folder_of_runs(cli):
    cli("filex", "--runs", 3, "--runs-dir", "kept")
    Path("kept/filex.csv").write_text(damaged := Path("kept/filex.csv").read_text() + "oops\n")
    assert "line 5" in cli("filex", "--runs", 3, "--runs-dir", "kept", "--overwrite").stderr
    assert Path("kept/filex.csv").read_text() == damaged


@pytest.mark.parametrize("in_place", [True, False])
def test_a_file_saved_by_another_program_in_mid_sweep_is_not_garbled(tmp_path, in_place):
    def save(rows):
        text = path.read_bytes().replace(b"\n", b"\r\n" if in_place else b"\n")
        (path if in_place else tmp_path / "new").write_bytes(text)
        (path if in_place else tmp_path / "new").replace(path)

    path = tmp_path / "runs.csv"
    with pytest.raises(lexcli.InputError, match="another program changed"):
        toy.sweep(path, runs=9, watch=save)
    assert toy.sweep(path, runs=9) == toy.sweep(None, runs=9)


def test_a_file_saved_by_r_is_carried_on(tmp_path, made):
    path = tmp_path / "runs.csv"
    toy.sweep(path, rate="0.5,2")
    pd.read_csv(path).to_csv(path, na_rep="NA", float_format="%.15g")
    assert len(toy.sweep(path, rate="0.5,2", runs=2)) == len(made) == 4


def test_the_advice_on_an_unset_value_works(tmp_path):
    path, rules = tmp_path / "runs.csv", tmp_path / "rules"
    rules.touch()
    toy.sweep(path, size=4)
    with pytest.raises(lexcli.InputError, match="carry on, give size=4 and leave out rules"):
        toy.sweep(path, rules=str(rules))


def test_a_strangers_file_and_a_damaged_line_are_refused(cli):
    Path("mine.csv").write_text("alpha")
    assert "--overwrite" in cli("filex", "-o", "mine.csv").stderr
    assert Path("mine.csv").read_text() == "alpha"

    cli("filex", "--runs", 3, "-o", "runs.csv")
    lines = Path("runs.csv").read_text().splitlines(keepends=True)
    Path("runs.csv").write_text("".join([*lines[:2], "oops\n", lines[3]]))
    assert "runs.csv, line 3" in cli("filex", "--runs", 3, "-o", "runs.csv").stderr


def test_two_processes_cannot_write_one_file(spawn, tmp_path):
    (tmp_path / "alias.csv").symlink_to("runs.csv")
    with locked(tmp_path / "runs.csv"):
        second = spawn("filex", "-o", "alias.csv", "--overwrite")
        assert "another lexcli is writing" in second.communicate()[1]
    assert second.returncode == 2


def finish_and_check(cli):
    seed = json.loads(Path("long.csv.meta.json").read_text())["seed"]
    assert "already in long.csv" in cli(*LONG).stderr
    assert Path("long.csv").read_text() == cli(*LONG[:-2], "--seed", seed).stdout


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_stopped_process_is_carried_on_seed_included(cli, spawn, stop, status):
    process, path = spawn(*LONG, "--jobs", 1), Path("long.csv")
    while not (path.exists() and path.read_text().count("\n") > 3):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    finish_and_check(cli)


def test_a_full_disk_is_reported_and_carried_on(cli, spawn):
    cli("filex")  # So that the process need not compile.
    process = spawn(
        *LONG, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000,) * 2)
    )
    message = process.communicate()[1]
    assert process.returncode == 1
    assert "Error: long.csv: File too large" in message
    finish_and_check(cli)


def test_a_shaped_output_keeps_its_runs_beside_it_and_can_grow(cli, made):
    command = ["filex", "--columns", "beta,entropy", "-o", "short.csv", "--runs"]
    assert cli(*command, 2).exit_code == cli(*command, 3).exit_code == 0
    assert len(made) == len(Path("short.csv").read_text().splitlines()) - 1 == 3
    Path("short.csv").write_text("my own notes")
    assert cli(*command, 3).exit_code == 2


def test_a_runs_folder_serves_any_format_without_running_again(cli, made):
    first = cli("filex", "--runs", 4, "--runs-dir", "kept/here").stdout
    as_json = cli("filex", "--runs", 4, "--runs-dir", "kept/here", "--format", "json").stdout
    assert len(made) == 4
    assert str(json.loads(as_json)["rows"][3]["entropy"]) in first


def test_the_record_says_what_made_the_file(cli):
    cli("filex", "--beta", "1,2", "--seed", 9, "-o", "runs.csv")
    record = json.loads(Path("runs.csv.meta.json").read_text())
    assert (record["format"], record["seed"]) == (2, 9)
    assert record["history"][0]["lexcli"] == lexcli.__version__
    assert record["history"][0]["settings"]["beta"] == [1, 2]
    Path("runs.csv.meta.json").write_text(json.dumps(record | {"format": 3}))
    assert "later lexcli" in cli("filex", "--beta", "1,2", "-o", "runs.csv").stderr
