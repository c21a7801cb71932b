import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

if (SHARED / "nltk_data").is_dir():
    os.environ["NLTK_DATA"] = str(SHARED / "nltk_data")


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and models that the project may not ship."""
    if not SHARED.is_dir():
        pytest.skip("needs the corpora and models in ../shared")
    return SHARED


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder: cli("filex", "--beta", 3)."""
    from typer.testing import CliRunner

    from lexcli.cli.app import build_app

    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None):
        app = build_app(arguments[:1]) if arguments[0][0] != "-" else build_app()
        return CliRunner().invoke(app, [*map(str, arguments)], stdin, catch_exceptions=False)

    return run


@pytest.fixture
def spawn(tmp_path):
    """Start a command as a real process, for tests of signals, pipes and locales."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "lexcli", *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
