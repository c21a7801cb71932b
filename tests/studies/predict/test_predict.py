import csv
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lexcli
from lexcli.models.sweep import find_model
from lexcli.studies.predict.curves import sweep_curve

RELEASED = Path(__file__).parents[2] / "released/0.1.0/files"


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def as_results(model, entropies, **settings):
    """Rows as the model writes them, with no training."""
    frame = pd.DataFrame(lexcli.sweep(model, dry_run=True, seed=1, **settings))
    return frame.assign(entropy=entropies(frame), status="ok")


@pytest.fixture
def games():
    def entropies(runs):
        level = np.where(runs.game == "nav", 2 + np.log2(runs.buffer_size) / 4, 2.5)
        return level + np.random.default_rng(1).normal(0, 0.1, len(runs))

    return as_results("train", entropies, game="nav,signal", buffer_size="32:2048:7")


@pytest.fixture
def files(cli, games, planted):
    games.to_csv("games.csv", index=False)
    games[games.game == "nav"].to_csv("nav.csv", index=False)
    own = pd.DataFrame(planted.runs(12)).rename(columns={"learning_rate": "LR", "entropy": "H"})
    own.assign(seed=range(12), optimizer="adam").to_csv("own.csv", index=False)


def test_options_make_a_grid_and_the_rest_take_their_medians(cli, files):
    rows = rows_of(cli("predict", "nav.csv", "--size", "16:64:3", "--steps", "0,50000"))
    assert [(r["size"], r["steps"]) for r in rows] == [
        (size, steps) for size in ("16", "32", "64") for steps in ("0", "50000")
    ]
    assert {(r["game"], r["buffer_size"], r["learning_rate"]) for r in rows} == {
        ("nav", "256", "0.003")
    }
    assert list(rows[0])[-4:] == ["entropy", "entropy_low", "entropy_high", "outside"]
    assert [r["outside"] for r in rows] == ["true"] * 5 + ["false"]
    found = lexcli.predict("nav.csv", size="16:64:3", steps=[0, 50_000])
    assert [float(r["entropy"]) for r in rows] == found.rows.columns["entropy"]


def test_a_setting_with_no_role_splits_the_runs_unless_they_are_pooled(games):
    nav, signal = lexcli.predict(games, buffer_size=1024).rows
    assert (nav["game"], signal["game"]) == ("nav", "signal")
    assert (nav["entropy"], signal["entropy"]) == pytest.approx((4.5, 2.5), abs=0.2)
    assert nav == lexcli.predict(games[games.game == "nav"], buffer_size=1024).rows[0]
    (pooled,) = lexcli.predict(games, buffer_size=1024, by="none").rows
    assert "game" not in pooled
    assert pooled["entropy_low"] < 2.5 and pooled["entropy_high"] > 4.5


def test_rows_of_a_table_keep_their_order_and_choose_their_group(games):
    at = {"game": ["signal", None, "nav"], "buffer_size": [40, 50, None], "seed": [1, 1, 1]}
    found = lexcli.predict(games, at=at)
    assert [(row["game"], row["buffer_size"]) for row in found.rows] == [
        ("signal", 40),
        ("nav", 50),
        ("signal", 50),
        ("nav", 256),
    ]
    assert len(lexcli.predict(games, at=games).rows) == len(games)


def test_a_table_in_python_can_tell_groups_apart_by_true_and_false(planted):
    runs = planted.runs(12) | {"dropout": [True, False] * 6}
    found = lexcli.predict(runs, by="dropout", at={"dropout": [False], "size": [8]})
    assert found.rows.columns["dropout"] == ["false"]


def test_with_no_settings_it_gives_the_curves(cli, files):
    rows = rows_of(cli("predict", "own.csv", "--role", "learning_rate=lr", "--y", "H"))
    assert ",".join(rows[0]) == "along,lr,buffer_size,size,steps,h,h_low,h_high,outside"
    assert {row["along"] for row in rows} == {"lr", "buffer_size", "size", "steps"}
    assert {row["outside"] for row in rows} == {"false"}


def test_the_summary_has_a_row_for_each_group(cli, files):
    rows = rows_of(cli("predict", "games.csv", "--summary"))
    assert [(row["game"], row["n"]) for row in rows] == [("nav", "7"), ("signal", "7")]
    assert rows[1]["outcome"] == "no better"
    assert len(json.loads(cli("predict", "games.csv", "--format", "json").stdout)["summary"]) == 2


def test_traces_repeats_and_diverged_runs_add_nothing(games, caplog):
    runs = games[games.game == "nav"].assign(steps_taken=50_000)
    early = runs.assign(steps_taken=0, entropy=6.0, status="training")
    lost = runs[:1].assign(seed=5, entropy=np.nan, status="diverged")
    found, clean = lexcli.predict(pd.concat([early, runs, runs, lost])), lexcli.predict(runs)
    assert found.rows == clean.rows
    assert found.summary[0] == clean.summary[0] | {"dropped": 1}
    assert "left out: 1 of 8" in caplog.text


@pytest.mark.parametrize("more", [(), ("--by", "none"), ("--steps", "1e4", "--size", "8,16")])
def test_suggestions_are_rows_that_train_runs(cli, files, more):
    suggested = cli("predict", "games.csv", "--suggest", 6, *more)
    planned = rows_of(cli("train", "--at", "-", "--dry-run", stdin=suggested.stdout))
    assert len({row.pop("seed") for row in planned}) == 6
    assert planned == rows_of(suggested)
    assert {row["game"] for row in planned} == {"nav", "signal"}
    if "--steps" in more:
        assert {(row["steps"], row["size"]) for row in planned} == {("10000", "8"), ("10000", "16")}


def test_a_solution_is_a_row_that_train_runs(cli, files):
    solved = cli("predict", "nav.csv", "--target", 4, "--solve", "buffer-size")
    (planned,) = rows_of(cli("train", "--at", "-", "--dry-run", stdin=solved.stdout))
    assert 200 < int(planned["buffer_size"]) < 320


def test_the_lewis_game_has_its_own_columns_for_two_roles(cli):
    runs = as_results("lewis", lambda runs: np.log10(runs.batch_size), batch_size="16:1024:7")
    found = lexcli.predict(runs, batch_size=100, updates=1000)
    assert found.rows == lexcli.predict(runs, buffer_size=100, steps=1000).rows
    assert found.rows[0]["entropy"] == pytest.approx(2, abs=0.05)
    suggested = cli("predict", "-", "--suggest", 3, stdin=runs.to_csv(index=False))
    assert len(rows_of(cli("lewis", "--at", "-", "--dry-run", stdin=suggested.stdout))) == 3


def test_results_of_the_first_release_are_read():
    (summary,) = lexcli.predict(RELEASED / "study/paper-nav-size.csv").summary
    assert (summary["n"], summary["outcome"]) == (3, "too few runs")


def test_advice_on_settings_with_no_role_works(planted):
    sweep = as_results("train", lambda runs: 3 + np.log(runs.temperature), temperature="0.2:5:8")
    with pytest.raises(lexcli.InputError, match=r"by='none'.*role='buffer_size=temperature'"):
        lexcli.predict(sweep)
    (row,) = lexcli.predict(sweep, role="buffer_size=temperature", temperature=0.5).rows
    assert (row["entropy"], row["buffer_size"]) == pytest.approx((3 + np.log(0.5), 256), abs=0.1)
    again = lexcli.predict(sweep, role="buffer_size=temperature", at=sweep)
    assert again.rows.columns["temperature"] == sweep.temperature.tolist()
    assert lexcli.predict(sweep, by="none").summary[0]["n"] == 8

    own = planted.runs(12) | {"cell": ["gru", "lstm"] * 6, "loss": list(range(12))}
    for by, named in ((None, "cell, loss"), ("cell", "loss")):
        with pytest.raises(lexcli.InputError, match=f"have no role: {named}\\."):
            lexcli.predict(own, by=by)
    assert lexcli.predict(own, by="cell,none").summary.columns["cell"] == ["gru", "lstm"]


def test_a_group_that_is_too_small_is_named_and_a_name_is_offered_no_role(games):
    with pytest.raises(lexcli.InputError, match=r"game = signal has 2; pool [^,]*$"):
        lexcli.predict(games[:9])


def test_own_tables_are_not_pooled_unasked(planted):
    tables = planted.runs(6, 1), planted.runs(6, 2)
    with pytest.raises(lexcli.InputError, match="have no role: file"):
        lexcli.predict(*tables)
    assert lexcli.predict(*tables, by="file").summary.columns["n"] == [6, 6]
    assert lexcli.predict(*tables, by="none").summary.columns["n"] == [12]


def test_an_entropy_of_messages_can_do_without_the_size():
    runs = {"steps": [10, 100, 1000, 10_000], "size": [4] * 4, "entropy": [9.0, 8.1, 7.0, 6.1]}
    with pytest.raises(lexcli.InputError, match=r"row 1: entropy is 9.*role='size=none'"):
        lexcli.predict(runs)
    (row,) = lexcli.predict(runs, role={"size": "none"}, steps=300).rows
    assert row["entropy"] == pytest.approx(7.55, abs=0.2)


@pytest.mark.parametrize(
    ("arguments", "table", "message"),
    [
        ("own.csv", "", "--y: there is no column 'entropy'"),
        ("own.csv --y h --role rate=lr", "", "--role: must be ROLE=COLUMN"),
        ("own.csv --y h --role learning_rate=eta", "", "there is no column 'eta'"),
        ("own.csv --y h --role size=lr --role steps=lr", "", "lr already has a part"),
        ("own.csv --y h --by none --learning-rate 1", "", "no column plays learning_rate"),
        ("own.csv --y h --by none --at -", "optimizer\nsgd", "row 1 has optimizer sgd"),
        ("own.csv nav.csv", "", "different models"),
        ("nav.csv --batch-size 8", "", "batch_size plays no role"),
        ("nav.csv --size 0", "", "--size: must be a whole number"),
        ("nav.csv --by size", "", "size has a role"),
        ("nav.csv --y learning_rate", "", "--y: learning_rate is no entropy"),
        ("- --at -", "", "give - once"),
        ("nav.csv --target 3", "", "--target: needs --solve"),
        ("nav.csv --target 3 --solve gamma", "", "gamma plays no role"),
        ("nav.csv --target 3 --solve size --size 8", "", "leave it out"),
        ("nav.csv --target 3 --solve size --suggest 2", "", "--suggest: cannot be asked"),
        ("nav.csv --summary --size 8", "", "--size: has no effect"),
        ("nav.csv --size 1:4096:2000 --steps 1:1e6:2000", "", "past the limit"),
        ("nav.csv --at - --size 8", "size\n4", "give it in one place"),
        ("nav.csv --at -", "size,gamma\n4,0.9\n4,0.5", "row 2 has gamma 0.5"),
        ("nav.csv --at -", "size,lr\n4,0.9", "has a column lr"),
        ("nav.csv --at -", "size,learning_rates\n4,0.9", "has a column learning_rates"),
        ("nav.csv -o nav.csv --overwrite", "", "is an input"),
        ("-", "a,entropy\n1,2", "no column has a role"),
        ("-", "size,entropy\n8,2\n9,2\n9,", "needs 3 runs"),
        ("-", "steps,entropy\n8,2\n,2", "line 3: steps is empty"),
        ("-", "steps,entropy\n8,2\n9,-2", "line 3: entropy is -2"),
        ("-", "steps,entropy,entropy_low,outside\n8,2,1,true", "holds predictions"),
    ],
)
def test_bad_input_is_refused(cli, files, arguments, table, message):
    result = cli("predict", *arguments.split(), stdin=table)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("games.csv", "game = signal: FiLex is no clear help"),
        ("games.csv --size 8,64 --buffer-size 8:4096:30", "leaves out 80 more rows"),
        ("nav.csv --target 4 --solve buffer_size", "A mean of 4 bits needs buffer_size"),
        ("games.csv --target 4 --solve steps --size 8,64", "95% range"),
        ("games.csv --suggest 2", "Runs to make"),
        ("games.csv --at nav.csv", "Predictions"),
        ("own.csv --y h --role learning_rate=lr --at own.csv", "runs, moved"),
    ],
)
def test_a_terminal_shows_each_kind_of_answer(cli, files, arguments, words):
    assert words in cli("predict", *arguments.split(), "--format", "table").stdout


def test_a_sweep_in_progress_has_the_curve_that_predict_gives(games):
    nav, system = games[games.game == "nav"], find_model("train")()
    runs = {name: cells.to_numpy() for name, cells in nav.items()}
    curve = sweep_curve(system, runs, "buffer_size", (32, 4096))
    (row,) = lexcli.predict(nav, buffer_size=4096).rows
    ends = [curve.y[-1], curve.low[-1], curve.high[-1]]
    assert ends == pytest.approx([row["entropy"], row["entropy_low"], row["entropy_high"]])
    assert sweep_curve(system, runs, "gamma", (0.1, 1)) is None
    assert sweep_curve(system, {n: c[:2] for n, c in runs.items()}, "buffer_size", (32, 64)) is None
