"""The walk-through's commands run, and give the numbers in its tables."""

import re
import shlex
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[1] / "docs/walkthroughs/languages.md"
STEPS = re.findall(r"```sh\n(.*?)\n```(.*?)(?=```sh|\Z)", PAGE.read_text("utf-8"), re.S)


@pytest.mark.parametrize(("command", "text"), STEPS, ids=range(len(STEPS)))
def test_a_step_gives_its_table(shared, cli, tmp_path, command, text):
    for language in ("en", "es", "fi"):
        (treebank,) = (shared / f"data/ud-{language}-pud").glob("*.conllu")
        (tmp_path / f"{language}.conllu").symlink_to(treebank)
    program, *arguments = shlex.split(command)
    result = cli(*arguments)
    assert (program, result.exit_code) == ("lexcli", 0), result.stderr
    assert all((tmp_path / name).stat().st_size for name in arguments if name.endswith(".png"))

    lines = result.stdout.splitlines()
    rows = [re.findall(r"\| (-?[\d.]+) (?=\|)", row) for row in text.replace("−", "-").splitlines()]
    assert any(rows)
    for row in rows:
        # A row of three has a column for each language.
        for number, name in zip(
            row, ("en.", "es.", "fi.") if len(row) == 3 else "..", strict=False
        ):
            own = "\n".join(line for line in lines if name in line)
            places, given = len(number.partition(".")[2]), re.findall(r"(?<=,)-?\d+\.\d+(?=,)", own)
            assert number in {f"{float(value):.{places}f}" for value in given}
