"""What scripts can rely on, shown with the filex command."""

import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
import threading

import pytest

import lexcli


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_pipe_gets_tidy_csv_whose_floats_round_trip(cli):
    result = cli("filex", "--alpha", "1e-3", "--beta", 10, "--seed", 7)
    assert result.stdout.splitlines()[0] == "alpha,beta,size,iterations,seed,entropy"
    (row,) = rows_of(result.stdout)
    assert (row["seed"], float(row["entropy"])) == ("7", lexcli.filex(seed=7).entropy)


def test_columns_header_summary_and_json(cli):
    sweep = ["filex", "--alpha", "0.01:100:40", "--seed", 1]
    assert cli(*sweep, "--columns", "beta,alpha", "--no-header").stdout.startswith("10,0.01\n")
    (summary,) = rows_of(cli(*sweep, "--summary").stdout)
    assert (summary["x"], summary["n"]) == ("1/alpha", "40")
    assert float(summary["tau_low"]) < float(summary["tau"]) < float(summary["tau_high"]) < 0
    whole = json.loads(cli(*sweep, "--format", "json").stdout)
    assert whole["rows"] == list(lexcli.sweep(alpha="0.01:100:40", seed=1))
    assert whole["summary"][0]["tau"] == float(summary["tau"])


def test_a_grid_gets_a_tau_for_each_value_of_the_other_setting(cli):
    summary = rows_of(cli("filex", "--beta", "1:99:9", "--size", "8,64", "--summary").stdout)
    assert [(row["size"], row["x"], row["n"]) for row in summary] == [
        ("8", "beta", "9"),
        ("64", "beta", "9"),
    ]


def test_a_dry_run_lists_the_real_seeds_and_writes_nothing(cli, tmp_path):
    sweep = ["filex", "--beta", "1,2", "--runs", 2, "--seed", 3]
    planned = rows_of(cli(*sweep, "--dry-run", "-o", "runs.csv").stdout)
    assert [row["seed"] for row in planned] == [row["seed"] for row in rows_of(cli(*sweep).stdout)]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ([], ["word, by rank", "bits of at most 6"]),
        (["--lexicon", "--exact"], ["Commonest words", "exact expectation is 0.83056"]),
        (["--trace"], ["Entropy over time"]),
        (["--runs", 30], ["95% confidence interval", "Entropy over repeated runs"]),
        (["--runs", 3, "--iterations", 0], ["Mean entropy 6 bits"]),
        (["--beta", "1:100:30", "--trace"], ["Kendall's τ of entropy against β = +0."]),
        (["--iterations", "0,10,100"], ["iterations N"]),
        (["--size", 1, "--beta", "1,2"], ["entropy is constant"]),
    ],
)
def test_a_person_gets_a_plot_and_a_sentence(cli, options, shown):
    text = cli("filex", "--seed", 1, "--format", "table", *options).stdout
    assert all(words in text for words in shown)
    assert "\x1b" not in text


@pytest.mark.parametrize(
    "arguments",
    [
        "--alpha 0",
        "--alpha -1",
        "--alpha nan",
        "--alpha inf",
        "--alpha 0,001",
        "--beta 2.5",
        "--beta 1:10",
        "--beta 1:10:1",
        "--beta 1:10:1e9",
        "--beta 1,,2",
        "--iterations 1,000",
        "--iterations 0:10:5",
        "--size 1e7",
        "--runs 1e9",
        "--seed 1e15",
        "--jobs 0",
        "--preset gamma",
        "--columns nothing",
        "--output missing/runs.csv",
        "--output runs.xlsx",
        "--figure plot.bmp",
        "--figure missing/plot.png",
    ],
)
def test_bad_input_is_one_line_that_names_the_option(cli, arguments):
    result = cli("filex", *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"Error: {arguments.split()[0]}: ")
    assert result.stderr.count("\n") == 1


def test_a_grid_past_the_limit_is_refused(cli):
    result = cli("filex", "--alpha", "1:9:1e4", "--beta", "1:9:1e4")
    assert result.exit_code == 2
    assert "10,000 of --alpha × 10,000 of --beta" in result.stderr


def test_a_closed_pipe_ends_quietly(cli, spawn):
    cli("filex")
    process = spawn("filex", "--runs", "1e7")
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() == 0


@pytest.mark.parametrize("format", ["csv", "table"])
def test_a_closed_pipe_still_leaves_the_figure(spawn, tmp_path, format):
    process = spawn("filex", "--runs", 3, "--format", format, "--figure", "runs.svg")
    process.stdout.close()
    assert "Error" not in process.stderr.read()
    assert process.wait() == 0
    assert "Entropy" in (tmp_path / "runs.svg").read_text()


def test_a_closed_stream_is_no_fault(spawn):
    process = spawn("filex", preexec_fn=lambda: os.close(2))
    assert process.communicate()[0].startswith("alpha,")
    assert process.returncode == 0


def test_ctrl_c_stops_an_endless_run(spawn):
    process = spawn("filex", "--beta", "1e9", "--iterations", "1,1e9")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130


def test_ctrl_c_that_breaks_a_lock_is_still_a_quiet_stop(cli, monkeypatch):
    def interrupted(*arguments):
        try:
            raise KeyboardInterrupt
        finally:
            threading.Lock().release()

    monkeypatch.setattr("lexcli.cli.sweeping.run_model", interrupted)
    assert cli("filex").exit_code == 130


def test_a_narrow_terminal_in_any_locale_gets_the_whole_plot(spawn):
    terminal = os.environ | {"PYTHONIOENCODING": "ascii", "COLUMNS": "40"}
    text = spawn("filex", "--beta", "1:99:20", "--format", "table", env=terminal).communicate()[0]
    assert "against β" in text
    assert "?" not in text
    assert max(len(line) for line in text.splitlines() if "│" in line) <= 40


def test_help_and_completion_load_nothing_heavy():
    script = (
        "import sys; from lexcli.cli.app import build_app; build_app();"
        "print([name for name in ('numpy', 'numba', 'textual', 'nltk') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize("command", [[], ["lexicon"]])
def test_help_shows_no_python_types(cli, command):
    assert not re.search(r"<(bool|list|str|Path)", cli(*command, "--help").stdout)


def test_json_says_what_made_it(cli):
    whole = json.loads(cli("lexicon", "--format", "json").stdout)
    assert whole["made_by"]["lexcli"] == lexcli.__version__


def test_version_and_completion(cli, spawn):
    assert cli("--version").stdout == f"lexcli {lexcli.__version__}\n"
    asked = {"_LEXCLI_COMPLETE": "complete_bash", "COMP_WORDS": "lexcli filex --preset a"}
    assert spawn(env=os.environ | asked | {"COMP_CWORD": "3"}).communicate()[0] == "alpha\n"
