"""`lexcli train`."""

import csv
import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lexcli
from lexcli.measures.entropy import entropy
from lexcli.models.train.settings import GAMES, TrainSettings
from lexcli.models.train.view import language_chart

BRIEF = ("train", "--steps", 600, "--episodes", 100, "--seed", 1)


def rows(result):
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(result.stdout.splitlines()))


def test_a_row_has_every_setting_and_can_be_run_again(cli):
    row = rows(cli(*BRIEF, "--size", "8,9", "--runs", 2, "--gamma", 0.5))[-1]
    settings = list(TrainSettings().columns())
    measures = "seed,steps_taken,entropy,entropy_argmax,success_rate,mean_steps,status,mean_reward"
    assert list(row) == settings + measures.split(",")
    again = lexcli.train(**{name: row[name] or None for name in [*settings, "seed"]})
    assert again.entropy == float(row["entropy"])


def test_jobs_change_nothing(cli):
    one, two = (rows(cli(*BRIEF, "--runs", 4, "--jobs", jobs)) for jobs in (1, 2))
    assert one == two


def test_lexicon_and_trace_end_with_the_run_itself(cli):
    (row,) = rows(cli(*BRIEF))
    words, trace = rows(cli(*BRIEF, "--lexicon")), rows(cli(*BRIEF, "--trace"))
    assert [int(word["word"]) for word in words] == list(range(64))
    for shares, measure in (("probability", "entropy"), ("probability_argmax", "entropy_argmax")):
        assert entropy([float(word[shares]) for word in words]) == pytest.approx(
            float(row[measure])
        )
    assert [moment["steps_taken"] for moment in trace] == ["0", "256", "512", "768"]
    assert trace[-1] == row


@pytest.mark.parametrize("detail", [(), ("--lexicon",), ("--trace",)])
def test_a_sweep_goes_on_past_divergence(cli, detail):
    sweep = (*BRIEF, "--learning-rate", "1e4,1e-3", "--save", "kept", *detail)
    found = rows(cli(*sweep))
    diverged = next(row for row in found if row["status"] == "diverged")
    assert {diverged[name] for name in ("entropy", "success_rate", "agents_file")} == {""}
    assert found[-1]["status"] == "ok"
    assert cli(*sweep, "--format", "table").exit_code == 0


def test_messages_are_the_evaluation_episodes(cli):
    (row,) = rows(cli(*BRIEF, "--messages", "said.jsonl"))
    episodes = [json.loads(line) for line in Path("said.jsonl").read_text().splitlines()]
    assert len(episodes) == 100
    assert entropy(np.bincount(np.concatenate(episodes))) == pytest.approx(float(row["entropy"]))


def test_several_runs_fill_a_folder_that_loads_again(cli):
    trained = rows(cli(*BRIEF, "--runs", 3, "--save", "a/b", "--messages", "a/b"))
    named = {row[column] for row in trained for column in ("agents_file", "messages_file")}
    assert named == set(map(str, Path("a/b").iterdir())) and len(named) == 6
    loaded = rows(cli("train", "--load", "a/b", "--messages", "a/b"))
    assert sorted(loaded, key=str) == sorted(trained, key=str)
    assert "3 saved agents" in cli("train", "--load", "a/b", "--format", "table").stdout
    assert (
        "its step" in cli("train", "--load", trained[0]["agents_file"], "--format", "table").stdout
    )


def test_files_are_not_replaced_unasked(cli):
    command = (*BRIEF, "--save", "agents.npz")
    assert cli(*command, "-o", "rows.csv").exit_code == 0
    kept = Path("agents.npz").read_bytes()
    assert cli(*command, "-o", "rows.csv", "--figure", "run.svg").exit_code == 0
    for refused in (
        (*command, "--size", 8),
        (*command, "--size", 8, "--runs-dir", "."),
        (*command, "--runs", 2, "--overwrite"),
        (*command, "--messages", "agents.npz", "--overwrite"),
        ("train", "--load", "agents.npz", "--messages", "agents.npz", "--overwrite"),
    ):
        assert cli(*refused).exit_code == 2
        assert Path("agents.npz").read_bytes() == kept
    assert cli(*command, "--size", 8, "--overwrite").exit_code == 0
    assert lexcli.load_agents("agents.npz").settings.size == 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--buffer-size", 1), "--buffer-size"),
        (("--save", "no/folder.npz"), "--save"),
        (("--load", "missing.npz"), "missing.npz"),
        (("--load", "."), "no .npz files"),
        (("--load", "missing.npz", "--size", 8), "--size: does not apply"),
        (("--env", "Blackjack-v1", "--runs", 2), "--env: Blackjack-v1 must say who sees what"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    result = cli("train", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("preset", "count"),
    [("learning-rate", 200), ("buffer-size", 600), ("size", 400), ("steps", 400)],
)
def test_presets_are_the_papers_grids(cli, preset, count):
    assert len(rows(cli("train", "--preset", preset, "--dry-run"))) == count


@pytest.mark.parametrize("game", GAMES)
def test_every_game_is_drawn(cli, game):
    shown = cli(*BRIEF, "--game", game, "--format", "table").stdout
    assert all(title in shown for title in ("Lexicon", "Entropy", "Success"))


def test_the_map_shows_each_word_where_it_is_said_with_a_step_to_the_goal():
    run = lexcli.train(seed=1, steps=10_000)
    chart = language_chart(run.snapshots[-1])
    side = len(chart.regions)
    assert len(chart.arrows) > 3 and chart.regions[side // 2, side // 2] == -1
    for arrow in chart.arrows:
        assert str(run.respond([arrow.x / 9, arrow.y / 9])[0][0]) == arrow.name
        row, column = int((9 - arrow.y) / 18 * side), int((9 + arrow.x) / 18 * side)
        assert chart.regions[row, column] == arrow.region
        assert arrow.x * arrow.dx + arrow.y * arrow.dy < 0


def test_a_second_process_neither_compiles_nor_loads_pytorch():
    lexcli.train(steps=1, episodes=1)
    script = (
        "import logging, sys, lexcli; logging.basicConfig(level='INFO');"
        "lexcli.train(steps=1); sys.exit('torch' in sys.modules)"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_ctrl_c_ends_a_long_run(spawn):
    process = spawn("train", "--steps", "1,1e8", "--jobs", 1)
    assert process.stdout.readline().startswith("game,")
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 130
