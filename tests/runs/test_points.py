"""Runs named by repeated options, linear sweeps and the rows of a table."""

import io
import json

import pandas as pd
import pytest

import lexcli
from lexcli.models.filex.system import Filex
from lexcli.runs.plan import plan_sweep
from lexcli.runs.presets import Preset
from lexcli.tables.table import Table


def planned(cli, *arguments, **more):
    result = cli(*arguments, "--dry-run", **more)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


def test_a_repeated_setting_is_a_list_and_another_option_is_refused(cli):
    assert planned(cli, "filex", "--size", 8, "--size", "16,32")["size"].tolist() == [8, 16, 32]
    assert "--seed: takes one value" in cli("filex", "--seed", 1, "--seed", 2).stderr


def test_a_linear_sweep_has_round_values(cli):
    assert "0:1:5:linear" in cli("train", "--gamma", "0:1:5").stderr
    gammas = planned(cli, "train", "--gamma", "0:1:11:linear")["gamma"]
    assert gammas.tolist() == [step / 10 for step in range(11)]
    assert planned(cli, "filex", "--size", "10:1:4:linear")["size"].tolist() == [10, 7, 4, 1]


def test_a_tables_rows_are_the_runs_that_a_grid_has_there():
    grid = list(lexcli.sweep(alpha="0.1,1", beta="2,3", size="4,5", runs=2, seed=1))
    points = pd.DataFrame({"Alpha": [0.1, 0.1, 1], "beta": [2, 3, 3]})
    rows = lexcli.sweep(at=points, size="4,5", runs=2, seed=1)
    assert list(rows) == [row for row in grid if (row["alpha"], row["beta"]) != (1, 2)]


def test_results_and_planned_runs_give_their_own_rows_again(cli):
    command = ["filex", "--beta", "1,1,4", "--runs", 2, "--seed", 3]
    rows = cli(*command).stdout
    assert cli("filex", "--at", "-", stdin=rows).stdout == rows
    assert cli("filex", "--at", "-", stdin=cli(*command, "--dry-run").stdout).stdout == rows


def test_a_rows_seed_is_the_one_reported(cli):
    result = cli("filex", "--at", "-", "--format", "json", stdin="beta,seed\n2,7\n")
    assert json.loads(result.stdout)["made_by"]["seed"] == 7


@pytest.mark.parametrize("sizes", [[3], [3, 5]])
def test_a_table_overrides_what_a_preset_links(sizes):
    preset = Preset("beta", {"beta": "1,2", "iterations": "9"}, linked={"size": 4})
    at = Table({"size": sizes, "iterations": [6] * len(sizes)})
    runs = Table.join(plan_sweep(Filex(), {}, preset=preset, at=at).rows())
    found = [(run["beta"], run["size"], run["iterations"]) for run in runs]
    assert found == [(beta, size, 6) for beta in (1, 2) for size in sizes]


def test_a_tables_rows_join_a_file_that_shares_no_value_with_them(tmp_path):
    lexcli.sweep(beta="1,2", output=tmp_path / "runs.csv")
    lexcli.sweep(at=[{"beta": 7}, {"beta": 7}], output=tmp_path / "runs.csv")
    assert pd.read_csv(tmp_path / "runs.csv")["beta"].tolist() == [7, 7, 1, 2]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("beta,sise\n1,2\n", [], "has a column sise"),
        ("beta,entropy_coeficient\n1,2\n", [], "has a column entropy_coeficient"),
        ("beta,iteration\n1,2\n", [], "has a column iteration"),
        ("beta,size\n1,2\n0,2\n", [], "line 3: beta must be"),
        ("beta,size\n1,2\n", ["--beta", 3], "--beta: is also a column of --at"),
        ("beta\n1\n", ["--preset", "beta"], "--preset: sweeps beta"),
        ("beta,seed\n1,2\n", ["--runs", 3], "has each run's seed"),
    ],
)
def test_a_doubtful_table_is_refused(cli, table, options, message):
    assert message in cli("filex", "--at", "-", *options, stdin=table).stderr


def test_an_empty_cell_in_one_column_is_a_row_to_pandas(cli):
    assert len(planned(cli, "train", "--runs", 3, "--columns", "env")) == 3
