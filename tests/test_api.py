"""The Python API keeps up with the commands."""

import ast
import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import lexcli
from lexcli.cli.app import NAMES, load_command
from lexcli.cli.output import Output
from lexcli.models.sweep import MODELS
from scripts.make_stub import STUB, stub

CALLS = dict.fromkeys(MODELS, "sweep") | {"grammar": "grammars"}
SHOWN_BY_THE_RESULT = {field.name for field in dataclasses.fields(Output)}


def keywords(call):
    return set(inspect.signature(getattr(lexcli, call)).parameters)


def options(command):
    parameters = inspect.signature(load_command(command).function).parameters.items()
    return {name for name, each in parameters if "ArgumentInfo" not in repr(each.annotation)}


@pytest.mark.parametrize("command", [name for name in NAMES if name != "tui"])
def test_every_option_is_a_keyword_of_its_call(command):
    assert options(command) - SHOWN_BY_THE_RESULT <= keywords(CALLS.get(command, command))


@pytest.mark.parametrize("model", MODELS)
def test_a_lone_runs_call_has_every_setting(model):
    assert set(lexcli.sweep(model, dry_run=True).columns) <= keywords(model)


@pytest.mark.parametrize(("format", "file"), [("csv", "a.csv"), ("latex", "a.tex")])
def test_a_table_writes_what_the_command_does(cli, format, file):
    sweep = ["filex", "--beta", "1,10", "--seed", 1, "--columns", "entropy,beta"]
    rows = lexcli.sweep(beta=[1, 10], seed=1).select("entropy,beta")
    rows.write(file)
    assert Path(file).read_text() == rows.text(format) == cli(*sweep, "--format", format).stdout
    with pytest.raises(lexcli.InputError, match="overwrite=True"):
        rows[:1].write(file)
    rows[:1].write(file, overwrite=True)
    assert Path(file).read_text() == rows[:1].text(format)


def test_a_table_names_the_columns_and_formats_that_there_are():
    table = lexcli.Table({"a": [1], "b": [2]})
    assert table.text(header=False) == "1,2\n"
    with pytest.raises(lexcli.InputError, match="no column 'c'; there are a, b"):
        table.select(["a", "c"])
    with pytest.raises(lexcli.InputError, match="csv or json or markdown or latex"):
        table.text("xlsx")


@pytest.mark.parametrize("option", sorted(SHOWN_BY_THE_RESULT - {"overwrite"}))
def test_an_output_option_given_to_a_call_points_to_the_result(option):
    with pytest.raises(lexcli.InputError, match=f"{option}: belongs to the result"):
        lexcli.meaning(**{option: "x"})


def test_a_misspelt_keyword_is_answered_with_all_the_real_ones():
    with pytest.raises(lexcli.InputError, match=r"shufles: is not a setting.*shuffles"):
        lexcli.memory(shufles=3)


def test_the_stub_for_editors_is_current():
    assert STUB.read_text("utf-8") == stub(), "run: python -m scripts.make_stub"


def test_progress_is_shown_only_when_asked(capsys):
    lexcli.sweep(runs=2)
    assert capsys.readouterr().err == ""
    lexcli.sweep(runs=2, progress=True)
    assert "100%" in capsys.readouterr().err


def test_no_message_below_the_command_line_spells_a_flag():
    package = Path(lexcli.__file__).parent
    flags = {name.replace("_", "-") for command in NAMES for name in options(command)}
    spelt = [
        node.value
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] not in ("cli", "tui")
        for node in ast.walk(ast.parse(re.sub(r'(?s)""".*?"""', "0", path.read_text("utf-8"))))
        if isinstance(node, ast.Constant)
        and flags.intersection(re.findall(r"--([a-z-]+)", str(node.value)))
    ]
    assert spelt == []
