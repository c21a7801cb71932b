"""The walk-through's files and commands work in its order, with shorter runs."""

import csv
import io
import re
import runpy
import shlex
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[1] / "docs/walkthroughs/game.md").read_text("utf-8")
SHORTER = {
    "--steps 20000 --runs 8": "--steps 256 --runs 2 --episodes 30 --jobs 1",
    "--steps 20000": "--steps 4000 --episodes 200",
    "dark.png": "dark.svg",
}


def test_the_walk_through_leads_to_its_figure(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for name, code in re.findall(r"this as `(\w+\.py)`.*?```py\n(.*?)```", PAGE, re.S):
        (tmp_path / name).write_text(code)
    printed = {}
    for command in re.findall(
        r"^lexcli (.*)", "".join(re.findall(r"```sh(.*?)```", PAGE, re.S)), re.M
    ):
        result = cli(*shlex.split(re.sub("|".join(SHORTER), lambda m: SHORTER[m[0]], command)))
        assert result.exit_code == 0, result.stderr
        printed[command] = list(csv.DictReader(io.StringIO(result.stdout)))
    dark, _, dictionary, _, differences, *_ = printed.values()
    assert float(dark[0]["success_rate"]) > 0.5
    assert (dictionary[0]["attribute"], dictionary[0]["value"] in PAGE) == ("shape", True)
    assert [float(row["env_light"]) for row in differences] == [0, 0.5, 0.8, 0.9, 1]
    assert "tabular" in (tmp_path / "table.tex").read_text()
    (tmp_path / "light.pdf").unlink()
    runpy.run_path("draw.py")
    assert (tmp_path / "light.pdf").read_bytes().startswith(b"%PDF")
