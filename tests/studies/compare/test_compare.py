import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lexcli
from lexcli.core.settings import parameters
from lexcli.models.train.settings import TrainSettings
from lexcli.models.train.system import Training
from lexcli.studies.compare.study_runs import plan_study

QUICK = ["--steps", 600, "--episodes", 40]


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


@pytest.fixture
def clean(cli):
    return cli("filex", "--beta", "1:2000:30", "--seed", 1).stdout


@pytest.mark.parametrize("preset", ["alpha", "size"])
@pytest.mark.parametrize("detail", [[], ["--trace"], ["--lexicon"]])
def test_a_piped_sweep_gives_the_sweeps_own_tau(cli, preset, detail):
    sweep = ["filex", "--preset", preset, f"--{preset}", "8:99:25", "--seed", 1, *detail]
    (own,) = rows_of(cli(*sweep, "--summary"))
    (found,) = rows_of(cli("compare", "-", stdin=cli(*sweep).stdout))
    assert own.items() <= found.items()
    assert (found["system"], found["agrees"]) == ("filex", "")


SAVED_AS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "a byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "a title": lambda text: "My runs,,,,,\nMade on,2024,,,,\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n,,,,,\n\n"),
    "capitals": str.upper,
    "spaces": lambda text: text.replace(",", " , "),
    "thousands": lambda text: text.replace(",2000,", ',"2,000.0",'),
    "comments": lambda text: "# made today\n" + text.replace("\n", "\n# a, b\n", 3),
    "everything twice": lambda text: text + text,
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_same_result(cli, clean, form):
    Path("runs.csv").write_bytes(SAVED_AS[form](clean).encode())
    assert rows_of(cli("compare", "runs.csv")) == rows_of(cli("compare", "-", stdin=clean))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("size,entropy\n", "no rows"),
        ("size,entropy\n1,2\n2,3\n\nRun at home\n", "line 5: 'Run at home' may be a note"),
        ("1,2\n3,4\n", "no header"),
        ("size,entropy\n1,2\n2,2\n3,2\n", "entropy is constant"),
        ("size,entropy\n1,2\n1,3\n", "no setting varies"),
        ("size,score\n1,2\n2,3\n", "are size, score"),
        ("a,b,entropy\n1,5,2\n2,3,3\n", "several columns vary (a, b)"),
        ("size,entropy\n1,2\n2,high\n", "line 3: 'high' in column entropy"),
        ("a,b,entropy\n1,5,2\n#DIV/0!,3,3\n3,4,5\n", "line 3: '#DIV/0!' in column a"),
        ("size,entropy\n1,\n2,\n", "2 dropped, for an empty cell"),
        ("size,entropy\n1,2,5\n2,3,5\n", "line 2: 3 cells"),
        ("size;entropy\n500;2\n1.000;3\n", "line 3: '1.000' in column size could have"),
        (
            "alpha,beta,size,iterations,seed,entropy\n" + "1,1,1,1,1E+14,2\n" * 2 + "1,2,1,1,3,3\n",
            "rounded the seeds",
        ),
        (
            "note,size,entropy\na,1,2\nb,2,3\nTotal,3,5\n",
            "line 4: 'Total' may head a row of totals",
        ),
    ],
)
def test_an_unclear_file_gets_a_message_that_names_the_cause(cli, text, message):
    result = cli("compare", "-", stdin=text)
    assert result.exit_code == 2
    assert message in result.stderr


RISING = "8,1.5\n16,2.5\n32,3.5\n"


@pytest.mark.parametrize(
    ("text", "options", "n", "tau"),
    [
        ("success_rate,size,entropy\n0.7,8,1\n0.9,16,2\n1,32,3\n", "", 3, 1),
        ("game,size,success_rate\nnav,8,0.7\nnav,16,0.9\nnav,32,1\n", "--y success_rate", 3, 1),
        ("pool,size,entropy\nsum,8,1\nsum,16,2\nmean,32,3\nmean,64,4\n", "--by none", 4, 1),
        ("env_name,seed,size,entropy\n" + "nav,1,8,1\n" * 3 + "nav,1,16,2\n", "", 4, 1),
        ('net,size,entropy\n"64,64",8,2.718\n"64,64",16,3.141\n"64,64",32,4\n', "", 3, 1),
        ("alpha,entropy\n0,6\n0.1,5\n1,2\n", "", 3, 1),
        ('#{"t_start": 1.5, "env_id": "Maze-v0"}\nt,r\n' + RISING, "--x t --y r", 3, 1),
        ('{"epoch": 1, "entropy": 2}\n{"epoch": 2, "entropy": 1}\n', "--x epoch", 2, -1),
        ("x,entropy\n1,1\n2,1e308\n3,-1e308\n", "", 3, -1 / 3),
    ],
    ids=["success", "y", "mean", "repeats", "layers", "alpha", "comment", "log", "huge"],
)
def test_every_row_of_a_users_table_counts_as_it_stands(cli, text, options, n, tau):
    (row,) = rows_of(cli("compare", "-", *options.split(), stdin=text))
    assert (int(row["n"]), float(row["tau"])) == (n, pytest.approx(tau))
    shown = cli("compare", "-", *options.split(), "--format", "table", stdin=text)
    assert shown.exit_code == 0 or "1e308" in text


def test_failed_runs_at_nav_are_dropped_aloud(cli):
    text = "game,size,success_rate,entropy\nnav,8,0.7,9\nnav,16,1,2\nnav,32,1,3\n"
    result = cli("compare", "-", stdin=text)
    assert rows_of(result)[0]["n"] == "2" and "leaves out 1 nav run " in result.stderr
    assert rows_of(cli("compare", "-", "--keep-failed", stdin=text))[0]["n"] == "3"


def test_tables_and_data_frames_are_compared_under_their_labels():
    runs = lexcli.sweep(beta="1:1000:30", seed=1)
    mine = pd.DataFrame({"buffer_size": range(1, 9), "entropy": range(8)})
    ours, theirs = lexcli.compare(runs, mine, label=["theory", "mine"]).rows
    assert (ours["system"], theirs["system"], theirs["agrees"]) == ("theory", "mine", True)
    assert ours["tau"] == runs.summary[0]["tau"]


def test_older_rows_join_todays_under_the_defaults_of_newer_settings():
    runs = pd.DataFrame(lexcli.sweep("train", size="4,8,16,32", steps=0, episodes=20, seed=1))
    added = [name for name, p in parameters(TrainSettings).items() if p.added]
    (row,) = lexcli.compare(runs[:2].drop(columns=added), runs[2:], keep_failed=True).rows
    assert (row["x"], row["n"]) == ("size", 4)


def test_the_lewis_games_files_pair_as_its_study_does():
    ours = [lexcli.sweep(seed=1, **{name: "2:50:4"}) for name in ("beta", "iterations")]
    planned = lexcli.sweep("lewis", batch_size="8,16,32", dry_run=True)
    rows = lexcli.compare(*ours, planned.columns | {"entropy": [1, 2, 3]}).rows
    assert [row["x"] for row in rows if row["hyperparameter"] == "batch_size"] == [
        "beta",
        "batch_size",
    ]


def test_an_export_from_elsewhere_is_overlaid_on_filex(cli, clean):
    rates = np.arange(1, 13)
    scores = rates + np.random.default_rng(0).normal(size=12)
    lines = [f'"run-{r}","finished","{r}","{s}"' for r, s in zip(rates, scores, strict=True)]
    header, crashed = '"Name","State","n_steps","eval/Entropy"', '"run-x","crashed","20",""'
    Path("wandb.csv").write_text("\n".join([header, *lines, crashed]))
    Path("filex.csv").write_text(clean)
    ours, theirs = rows_of(cli("compare", "wandb.csv", "filex.csv", "--y", "eval/Entropy"))
    assert (ours["x"], theirs["x"], theirs["system"]) == ("beta", "n_steps", "wandb")
    assert (theirs["n"], theirs["dropped"], theirs["agrees"]) == ("12", "1", "true")
    assert float(theirs["tau"]) == pytest.approx(stats.kendalltau(rates, scores).statistic)


@pytest.mark.parametrize(("entropies", "agrees"), [("87654321", "false"), ("15273846", "")])
def test_agreement_needs_a_settled_sign(cli, clean, entropies, agrees):
    Path("filex.csv").write_text(clean)
    own = "buffer_size,entropy\n" + "".join(f"{x},{y}\n" for x, y in enumerate(entropies, 1))
    rows = rows_of(cli("compare", "filex.csv", "-", stdin=own))
    assert [(row["hyperparameter"], row["agrees"]) for row in rows] == [("buffer_size", agrees)] * 2


def test_a_second_setting_is_never_pooled_silently(cli):
    grid = cli("filex", "--beta", "1:99:12", "--size", "8,64").stdout
    assert "several columns vary (beta, size)" in cli("compare", "-", stdin=grid).stderr
    for options in (["--x", "beta"], ["--by", "size"]):
        assert [row["size"] for row in rows_of(cli("compare", "-", *options, stdin=grid))] == [
            "8",
            "64",
        ]
    assert rows_of(cli("compare", "-", "--x", "beta", "--by", "none", stdin=grid))[0]["n"] == "24"

    own = "lr,model,entropy\n" + "".join(f"{x},{m},{x}\n" for x in range(1, 5) for m in ("=a", "b"))
    assert [row["model"] for row in rows_of(cli("compare", "-", stdin=own))] == ["'=a", "b"]


def test_files_of_single_points_make_one_sweep(cli):
    for beta in (1, 10, 100):
        cli("filex", "--beta", beta, "-o", f"{beta}.csv")
    (row,) = rows_of(cli("compare", "1.csv", "10.csv", "100.csv"))
    assert (row["x"], row["n"], row["tau"]) == ("beta", "3", "1.0")


def test_an_input_is_never_the_output(cli, clean):
    Path("runs.csv").write_text(clean)
    assert "is an input" in cli("compare", "runs.csv", "-o", "./runs.csv", "--overwrite").stderr
    assert Path("runs.csv").read_text() == clean


def test_the_papers_grids_and_their_tenths():
    full, thin = (plan_study(full=full, seed=1).sweeps for full in (True, False))
    assert [len(plan) for plan in full.values()] == [1000, 200, 1000, 600, 1000, 400, 1000, 400]
    assert [len(plan) for plan in thin.values()] == [1000, 20, 1000, 60, 1000, 40, 1000, 40]
    for name in full:
        all_runs, some = (next(plans[name].rows()).columns["seed"] for plans in (full, thin))
        assert set(some) <= set(all_runs)


def test_the_follow_up_has_twenty_cases_and_holds_the_rollouts(cli):
    rows = rows_of(cli("compare", "--study", "follow-up", "--dry-run"))
    trained = [row for row in rows if row["system"] != "filex"]
    assert len({(row["hyperparameter"], row["system"]) for row in trained}) == 20
    assert len(trained) == 20 * 60
    for row in trained:
        if row["hyperparameter"] == "buffer_size":
            assert int(row["steps"]) == 390 * int(row["buffer_size"])
        elif row["hyperparameter"] != "steps":
            assert row["steps"] == "200000"


def test_a_study_keeps_its_runs_so_that_other_questions_cost_no_training(cli, monkeypatch):
    study = ["compare", "--only", "size", "--size", "4:64:8", *QUICK]
    assert cli(*study, "--keep-failed", "-o", "tau.csv").exit_code == 0
    table = Path("tau.csv").read_text()
    monkeypatch.setattr(Training, "measure", None)

    assert cli(*study, "--keep-failed", "-o", "tau.csv").exit_code == 0
    assert Path("tau.csv").read_text() == table
    assert cli(*study, "-o", "tau.csv").exit_code == 2
    ours, theirs = csv.DictReader(io.StringIO(table))
    assert (ours["paper_tau"], theirs["paper_tau"], theirs["agrees"]) == ("0.77", "0.65", "true")

    kept = [*study, "--runs-dir", "tau.runs"]
    runs = list(csv.DictReader(Path("tau.runs/paper-nav-size.csv").read_text().splitlines()))
    failed = sum(float(run["success_rate"]) < 1 for run in runs)
    assert rows_of(cli(*kept))[1]["dropped"] == str(failed) != "0"
    (steps,) = rows_of(cli(*kept, "--y", "mean_steps", "--keep-failed"))
    assert (steps["system"], steps["y"], steps["paper_tau"]) == ("nav", "mean_steps", "")
    assert "--gamma 0.9, not 0.5" in cli(*kept, "--gamma", 0.5).stderr

    from_files = lexcli.compare(*sorted(Path("tau.runs").glob("*.csv")), keep_failed=True)
    assert [str(row["tau"]) for row in from_files.rows] == [ours["tau"], theirs["tau"]]


def test_the_follow_up_drops_no_runs_and_counts_agreements(cli):
    study = ["compare", "--study", "follow-up", "--only", "size", "--size", "4:64:8", *QUICK]
    result = cli(*study, "--game", "nav,nodyn", "--format", "table", "--figure", "study.png")
    assert "FiLex predicts the sign of τ in 2 of 2 cases." in result.stdout
    assert "left out" not in result.stdout


@pytest.mark.parametrize(
    "arguments",
    ["--only temperature", "--study later", "--y status", "--gamma 0.5,0.9", "--x size"],
)
def test_bad_studies_are_refused_before_any_work(cli, arguments):
    assert cli("compare", *arguments.split()).stderr.startswith(f"Error: {arguments.split()[0]}: ")


@pytest.mark.parametrize(("other", "shown"), [("b/h.py:G", "g.py:G"), ("b/g.py:G", "a/g.py:G")])
def test_a_legend_has_a_games_folder_only_to_tell_it_apart(other, shown):
    runs = {"size": [1, 2, 3], "entropy": [1, 3, 2]}
    found = lexcli.compare(*({**runs, "env": [game] * 3} for game in ("a/g.py:G", other)))
    assert any(layer.label.startswith(shown) for layer in found.view().charts[0].layers)


def test_the_lewis_study_takes_a_table_of_objects(cli):
    Path("things.csv").write_text("colour;shape\nred;box\nred;ball\nblue;box\nblue;ball\n")
    study = ["compare", "--study", "lewis", "--only", "size", "--dry-run", "--delimiter", ";"]
    assert "things.csv" in cli(*study, "--objects", "things.csv").stdout
    assert "--delimiter: is for a table" in cli(*study).stderr


def test_standard_input_is_read_once_and_only_up_to_the_limit(cli, monkeypatch):
    assert "give - once" in cli("compare", "-", "-", stdin="x,y\n1,2\n").stderr
    monkeypatch.setattr("lexcli.tables.reading.MOST_BYTES", 10**5)
    assert "past the limit" in cli("compare", "-", stdin="x,y\n" + "1,2\n" * 10**5).stderr
