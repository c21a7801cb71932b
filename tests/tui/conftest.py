import asyncio
import csv
import gc
import inspect
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import pytest
from textual.css.stylesheet import Stylesheet

from lexcli.tui.app import Laboratory
from lexcli.tui.common.screen import LabScreen
from lexcli.tui.session import Session
from tests.tui.user import User

_parsed = {}


def parse_once(sheet, css, *args, parse=Stylesheet._parse_rules, **how):
    """Each app would parse the same style sheets again, which is a third of a short test."""
    key = css, *args, *how.items(), *sheet._variables.items()
    if key not in _parsed:
        _parsed[key] = parse(sheet, css, *args, **how)
    return _parsed[key]


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """Start the app in an empty folder: `async with lab("train") as user`.

    A screen runs as soon as it opens, so `fields` gives it other texts to start from.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(Stylesheet, "_parse_rules", parse_once)
    compose = LabScreen.compose

    @asynccontextmanager
    async def start(screen="filex", size=(80, 24), fields=None, **session):
        def compose_filled(screen):
            for name, field in screen.form.fields.items():
                field.text = (fields or {}).get(name, field.text)
            return compose(screen)

        monkeypatch.setattr(LabScreen, "compose", compose_filled)
        app = Laboratory(Session(seed=1, jobs=2, **session), screen)
        async with app.run_test(size=size, notifications=True) as pilot:
            user = User(pilot)
            await user.sees("Zoom")
            yield user

    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)  # Collecting would take a tenth of these tests' time.
    yield start
    gc.set_threshold(*thresholds)


@pytest.fixture
def check_command(cli):
    """Check that the command on show prints the very rows that the screen saves, and give them."""

    async def check(user):
        await user.rests()
        command = user.command
        saved = Path(await user.save_rows()).read_text(encoding="utf-8")
        printed = cli(*command)
        assert printed.exit_code == 0, printed.stderr
        assert printed.stdout == saved
        return list(csv.DictReader(saved.splitlines()))

    return check


@pytest.fixture
def messages(tmp_path):
    """A corpus of five words, in which each is mostly followed by the next."""
    random = Random(0)
    starts = [random.randrange(5) for _ in range(300)]
    lines = [
        [(start + step + (random.random() < 0.2)) % 5 for step in range(4)] for start in starts
    ]
    path = tmp_path / "m.jsonl"
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Run a test that is a coroutine in an event loop of its own."""
    if not inspect.iscoroutinefunction(pyfuncitem.obj):
        return None
    names = inspect.signature(pyfuncitem.obj).parameters
    asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
    return True
