"""The man pages, the help, the README and the examples say only what works."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from lexcli.cli.app import EXAMPLES, NAMES, load_command
from scripts.make_man import FOLDER, pages

ROOT = Path(__file__).parents[1]
ON_PATH = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The app needs a terminal, and has its own tests. Whole studies take minutes, so are only planned.
INTERACTIVE, SLOW = "lexcli tui", re.compile(r"lexcli compare( --(full|study \S+|seed \d+))*")


def shown_commands():
    in_help = [example for name in NAMES for example in load_command(name).examples]
    in_readme = re.findall(r"^(?:scripts/)?(lexcli .*?) *(?:#.*)?$", PAGES[0].read_text(), re.M)
    return sorted({c for c in [*EXAMPLES, *in_help, *in_readme] if not c.startswith(INTERACTIVE)})


def test_man_pages_are_current():
    stored = {page.name: page.read_text() for page in FOLDER.glob("*.1")}
    assert stored == pages(), "run: python -m scripts.make_man"


def test_man_pages_have_the_options():
    assert r"\fB\-\-iterations\fR" in pages()["lexcli-filex.1"]


@pytest.mark.parametrize("command", shown_commands())
def test_a_shown_command_runs(command, cli, tmp_path):
    text = None
    for part in command.split(" | "):
        program, *arguments = shlex.split(part + " --dry-run" * bool(SLOW.fullmatch(part)))
        assert program == "lexcli"
        result = cli(*arguments, stdin=text)
        assert result.exit_code == 0, result.stderr
        text = result.stdout
    assert text or any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "script",
    sorted([*ROOT.glob("examples/*.py"), *ROOT.glob("examples/*.sh")]),
    ids=lambda p: p.name,
)
def test_an_example_runs(script, tmp_path):
    program = sys.executable if script.suffix == ".py" else "bash"
    quick = ["--quick"] if "--quick" in script.read_text() else []
    assert subprocess.check_output([program, script, *quick], cwd=tmp_path, env=ON_PATH)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text()], ids=lambda page: page.name
)
def test_the_python_in_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page.read_text(), re.S):
        exec(block, names)
    assert "lexcli" in names


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], name


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PAGES[1:] if f"({page.relative_to(ROOT)}" not in readme] == []
