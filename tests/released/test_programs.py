"""The examples of release 0.1.0, and the Python in its guides, still run."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.test_manual import ON_PATH, PAGES, ROOT

TODAY = "".join(path.read_text() for path in [*PAGES, *ROOT.glob("examples/*.[ps][yh]")])
# Those that are still in the manual are run by its own tests.
PROGRAMS = [
    program
    for program in sorted(Path(__file__).parent.glob("0.1.0/programs/*.[ps][yh]"))
    if program.read_text() not in TODAY
]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda program: program.name)
def test_a_program_of_the_release_runs(program, tmp_path):
    interpreter = sys.executable if program.suffix == ".py" else "bash"
    done = subprocess.run([interpreter, program], cwd=tmp_path, env=ON_PATH, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
