"""The installed program, inside a terminal and outside one."""

import os
import time

import psutil
import pytest

terminal = pytest.importorskip("tests.tui.terminal", reason="needs pseudo-terminals")


def test_outside_a_terminal_it_says_so(cli):
    result = cli("tui")
    assert result.exit_code == 2
    assert "needs a full-screen terminal" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("arguments", "named"),
    [(["missing.txt"], "missing.txt"), (["--game", "go"], "nav"), (["--screen", "x"], "pareto")],
)
def test_bad_arguments_are_refused_before_the_screen_is_taken(cli, arguments, named):
    result = cli("tui", *arguments)
    assert result.exit_code == 2
    assert named in result.stderr


def survivors(app):
    """The live processes of the program's session, which orphans stay in."""
    found = []
    for process in psutil.process_iter():
        try:
            if os.getsid(process.pid) == app.process.pid and process.status() != "zombie":
                found.append(process)
        except (OSError, psutil.Error):
            continue
    return found


def wait_until(app, condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, survivors(app)
        app.idle(0.05)


def test_quitting_amid_worker_processes_restores_the_terminal_and_leaves_none(tmp_path):
    pytest.importorskip("stable_baselines3")
    with terminal.Terminal("--seed", 1, "--jobs", 2, size=(130, 40), cwd=tmp_path) as app:
        app.wait_for("word, by rank")
        app.press("?")
        app.wait_for("Esc close")
        app.press(
            terminal.click(5, 5) * 2
        )  # Both clicks reach the help, which must close only once.
        app.wait_for("word, by rank")
        app.press(terminal.UP)
        app.wait_for(r"--alpha 0\.0015")
        app.press("s")
        app.wait_for("Zoom")
        app.press(terminal.click(40, 12))  # On a chart that is not drawn yet.
        app.wait_for("of 30 runs")
        app.press("x" + "\t" * 10 + "\r")  # The list is asked for before it is built.
        app.wait_for("sb3")
        app.press(terminal.DOWN + "\r")
        app.wait_for("press r to sweep")
        app.press("r")
        wait_until(app, lambda: len(survivors(app)) > 3)
        app.press("q")
        app.wait_for_exit()
        assert app.process.returncode == 0
        assert app.restored
        wait_until(app, lambda: not survivors(app))
        app.idle(0)
        assert b"Traceback" not in app.output and b"Warning" not in app.output
    assert not list(tmp_path.iterdir())


def test_control_c_ends_a_run_with_status_130(tmp_path):
    with terminal.Terminal("--screen", "train", cwd=tmp_path) as app:
        app.wait_for("Getting ready|of 50,176")
        app.press(terminal.click(18, 2))  # One click opens the list of games.
        app.wait_for("signal")
        app.press("\x03")
        app.wait_for_exit()
        assert app.process.returncode == 130
        assert app.restored and not survivors(app)
