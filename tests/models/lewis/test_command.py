"""The command, and the files that it reads and writes."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

import lexcli
from lexcli.core.settings import flag
from lexcli.models.lewis.objects import read_objects
from lexcli.models.lewis.settings import MEASURES
from lexcli.models.lewis.view import message_grid
from lexcli.tables.settings import TableSettings

QUICK = ["--hidden", "16", "--batch-size", "32", "--updates", "60"]
KEYWORDS = {"hidden": 16, "batch_size": 32, "updates": 60}
THINGS = "colour,shape,count\nred,ring,5\nred,cube,1\nblue,ring,2\nblue,cube,1\nblue,cone,1\n"


def rows(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_row_of_a_sweep_comes_again_from_its_settings(cli):
    row = rows(cli("lewis", *QUICK, "--ending", "fixed,variable", "--runs", "2"))[-1]
    given = {name: cell for name, cell in row.items() if cell and name not in MEASURES}
    assert rows(cli("lewis", *(word for n in given for word in (flag(n), given[n])))) == [row]
    assert lexcli.lewis(**given).topsim == float(row["topsim"])


def test_a_trace_ends_with_the_row_and_a_lexicon_gives_its_entropy(cli):
    (row,), trace, lexicon = (
        rows(cli("lewis", *QUICK, "--seed", "1", *more))
        for more in ([], ["--trace"], ["--lexicon"])
    )
    times = [int(each["updates_taken"]) for each in trace]
    assert trace[-1] == row and times == sorted(set(times)) and times[0] == 0
    assert {each["status"] for each in trace[:-1]} == {"training"}
    shares = np.array([float(each["probability"]) for each in lexicon])
    assert len(shares) == 10
    assert -(shares * np.log2(shares + 1e-300)).sum() == pytest.approx(float(row["entropy"]))


def test_exported_messages_hold_no_end_mark_and_measure_as_the_row_says(cli, tmp_path):
    files = ["--messages", "said.jsonl", "--meanings", "meant.jsonl"]
    game = ["--size", "3", "--length", "4", "--ending", "variable", "--length-cost", "0.02"]
    (row,) = rows(cli("lewis", *QUICK, *game, *files, "--seed", "1"))
    said = [each["message"] for each in lines(tmp_path / "said.jsonl")]
    meant = lines(tmp_path / "meant.jsonl")
    assert said == [each["message"] for each in meant] and len(said) == 100
    assert {symbol for message in said for symbol in message} <= {0, 1, 2}
    assert min(map(len, said)) < max(map(len, said)) <= 4
    assert meant[12]["meaning"] == {"attribute_1": 1, "attribute_2": 2}
    (again,) = rows(cli("meaning", "meant.jsonl", "--shuffles", "0"))
    for name in ("topsim", "posdis", "bosdis", "message_entropy"):
        assert float(again[name]) == pytest.approx(float(row[name]))


def test_messages_that_look_padded_are_read_whole(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    files = {"messages": "said.jsonl", "meanings": "meant.jsonl"}
    run = lexcli.lewis(size=3, batch_size=32, updates=100, seed=2, snapshots=0, **files)
    with pytest.raises(lexcli.InputError, match="seems to pad"):
        lexcli.lexicon(list(run.messages()))
    for source in (*files.values(), run.messages()):
        assert [row["tokens"] for row in lexcli.lexicon(source).rows] == [300]
    found = [lexcli.meaning(source, shuffles=0) for source in ("meant.jsonl", run.meanings())]
    found.append(
        lexcli.meaning(messages=run.messages(), meanings=run.world.objects.meanings, shuffles=0)
    )
    assert [each.rows.columns["topsim"][0] for each in found] == pytest.approx([run.topsim] * 3)
    assert "pad" not in caplog.text


@pytest.mark.parametrize("game", [[], ["--task", "discriminate", "--objects", "things.csv"]])
def test_saved_agents_give_their_row_again_with_no_other_file(cli, tmp_path, game):
    (tmp_path / "things.csv").write_text(THINGS)
    saved = rows(cli("lewis", *QUICK, *game, "--save", "a.npz", "--meanings", "first.jsonl"))
    (tmp_path / "things.csv").unlink()
    (loaded,) = rows(cli("lewis", "--load", "a.npz", "--meanings", "second.jsonl"))
    assert [loaded | {"meanings_file": "first.jsonl"}] == saved
    run = lexcli.lewis(load="a.npz", meanings="third.jsonl")
    assert run.accuracy == float(loaded["accuracy"])
    first, *others = (lines(tmp_path / f"{name}.jsonl") for name in ("first", "second", "third"))
    assert others == [first, first]


@pytest.mark.parametrize(
    "damage",
    [
        {"meanings": np.full((100, 2), 10**7)},
        {"meanings": np.full((100, 2), -1)},
        {"meanings": np.zeros((0, 2), int)},
        {"held_out": np.ones(100, bool)},
        {"counts": np.zeros(100)},
        {"sender.start": np.zeros(3)},
        {"sender.start": np.full(16, np.nan)},
    ],
)
def test_damaged_agents_are_refused(tmp_path, damage):
    lexcli.lewis(updates=0, save=tmp_path / "a.npz")
    np.savez(tmp_path / "b.npz", **dict(np.load(tmp_path / "a.npz")) | damage)
    with pytest.raises(lexcli.InputError, match="damaged"):
        lexcli.lewis(load=tmp_path / "b.npz")


def test_a_table_gives_the_same_run_from_a_file_a_pipe_and_a_frame(cli, tmp_path):
    (tmp_path / "things.csv").write_text(THINGS)
    (tmp_path / "saved.csv").write_bytes(THINGS.replace(",", ";").encode("utf-16"))
    found = [
        rows(cli("lewis", *QUICK, "--seed", "1", "--objects", name, stdin=THINGS))[0]["entropy"]
        for name in ("things.csv", "saved.csv", "-")
    ]
    run = lexcli.lewis(objects=pd.read_csv(tmp_path / "things.csv"), seed=1, **KEYWORDS)
    assert set(map(float, found)) == {run.entropy}
    assert run.meanings().columns["probability"] == [0.5, 0.1, 0.2, 0.1, 0.1]
    assert run.meanings()[-1]["meaning"] == {"colour": "blue", "shape": "cone"}


def test_equal_rows_are_one_object_and_labels_stay_as_they_are():
    objects = read_objects({"code": ["007", "NA", "7", "007"]}, TableSettings())
    assert objects.labels[0] == ["007", "NA", "7"] and objects.counts.tolist() == [2, 1, 1]


def test_attributes_may_have_the_names_of_counts_and_identifiers():
    table = {"weight": ["low", "high", "low"], "kind_id": [1, 1, 2], "id_value": [1, 2, 3]}
    assert read_objects(table, TableSettings()).values == [2, 2, 3]


def test_an_accent_is_one_value_however_it_is_encoded():
    objects = read_objects({"colour": ["fonc\u00e9", "fonce\u0301", "red"]}, TableSettings())
    assert objects.values == [2]


def test_a_sweep_does_not_resume_on_a_changed_table(cli, tmp_path):
    (tmp_path / "things.csv").write_text(THINGS)
    command = ["lewis", *QUICK, "--objects", "things.csv", "--seed", "1", "-o", "runs.csv"]
    assert cli(*command, "--runs", "2").exit_code == 0
    (tmp_path / "things.csv").write_text(THINGS + "green,ring,3\n")
    refused = cli(*command, "--runs", "3")
    assert refused.exit_code == 2 and "things.csv" in refused.stderr


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (THINGS + "green,,1\n", [], "line 7: shape is empty"),
        (THINGS + "green,ring,0\n", [], "line 7: count must be a number above 0"),
        ("a,b\nx,y\nx,y\n", [], "from 2 to 1,000,000 different objects, not 1"),
        ("count\n1\n2\n", [], "columns of attributes besides count"),
        (THINGS, ["--frequencies", "zipf"], "--frequencies: cannot be set"),
        (THINGS.replace("count", "Frequency"), [], "frequency may say how often"),
        ("Object ID,colour\n1,red\n2,red\n3,blue\n", [], "object_id may only tell the rows apart"),
        (
            "red,ring\nred,cube\nblue,ring\nblue,cube\n",
            [],
            "red is both the name of a column and one of its values",
        ),
        (THINGS, ["--values", "10"], "--values: cannot be set along with --objects"),
        (THINGS, ["--held-out", "0.9"], "must leave at least 2 of the 5 objects"),
        (THINGS, ["--meanings", "things.csv", "--overwrite"], "things.csv"),
    ],
)
def test_a_bad_table_is_refused(cli, tmp_path, table, options, message):
    (tmp_path / "things.csv").write_text(table)
    refused = cli("lewis", *QUICK, "--objects", "things.csv", *options)
    assert refused.exit_code == 2 and message in refused.stderr
    assert (tmp_path / "things.csv").read_text() == table


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--attributes", "7"], "limit of 1,000,000 objects"),
        (["--estimator", "gumbel", "--size", "4096", "--length", "100"], "at most 244 "),
        (["--objects", "missing.csv"], "missing.csv"),
        (["--encoding", "latin-1"], "--objects"),
    ],
)
def test_bad_settings_are_refused(cli, options, message):
    refused = cli("lewis", *options)
    assert refused.exit_code == 2 and message in refused.stderr


@pytest.mark.parametrize(
    ("given", "shape", "title"),
    [
        ({}, (10, 10), "Messages"),
        ({"attributes": 1, "values": 7}, (7, 1), "Messages"),
        ({"attributes": 3}, (40, 10), "Messages of 400 of 1,000 objects"),
        ({"objects": {"hue": list("abcde"), "kind": list("vwxyz")}}, (5, 1), "Messages"),
    ],
)
def test_the_grid_has_each_message_in_its_objects_cell(given, shape, title):
    run = lexcli.lewis(updates=0, seed=1, **given)
    grid = message_grid(run.language)
    assert (grid.symbols.shape[:2], grid.title) == (shape, title)
    names = [" ".join(map(str, line["meaning"].values())) for line in run.meanings()]
    said = dict(zip(names, run.messages(), strict=True))
    for row, down in enumerate(grid.row_names):
        for column, across in enumerate(grid.column_names):
            assert grid.symbols[row, column].tolist() == said[f"{down} {across}".strip()]


def test_a_terminal_shows_the_language_and_its_curves(cli, tmp_path):
    shown = cli("lewis", *QUICK, "--format", "table", "--figure", "run.svg")
    for text in ("Messages", "Accuracy", "Compositionality: topsim", "10 held out"):
        assert text in shown.stdout
    assert (tmp_path / "run.svg").stat().st_size


def test_the_study_pairs_each_setting_with_filexs(cli):
    planned = rows(cli("compare", "--study", "lewis", "--dry-run"))
    assert [*dict.fromkeys((row["hyperparameter"], row["system"]) for row in planned)] == [
        (name, system)
        for name in ("learning_rate", "batch_size", "size", "updates")
        for system in ("filex", "lewis")
    ]
    found = lexcli.compare(study="lewis", only="size", size="2:32:8", seed=1, **KEYWORDS).rows
    assert [(row["system"], row["n"]) for row in found] == [("filex", 1000), ("lewis", 8)]
    assert found[1]["tau"] > 0.5
    assert "is for --study lewis" in cli("compare", "--length", "3").stderr


def test_a_table_may_have_a_hundred_attributes_and_no_more():
    wide = {f"a{place}": [place % 2, place % 3, 2] for place in range(101)}
    with pytest.raises(lexcli.InputError, match="from 1 to 100 columns"):
        lexcli.lewis(objects=wide)
    del wide["a100"]
    run = lexcli.lewis(objects=wide, batch_size=16, updates=200, learning_rate=0.01, seed=1)
    assert run.accuracy == 1
