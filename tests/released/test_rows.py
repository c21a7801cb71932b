"""A command and seed give the rows that release 0.1.0 gave, in every column that it had."""

import io
from pathlib import Path

import pandas as pd
import pytest

RELEASE = Path(__file__).parent / "0.1.0"
COMMANDS = dict(line.split(": ") for line in (RELEASE / "commands.txt").read_text().splitlines())
REDEFINED = ["conditional_entropy"]  # The changelog says how.


@pytest.mark.parametrize("name", COMMANDS)
def test_the_rows_are_those_of_the_release(name, cli):
    result = cli(*COMMANDS[name].split())
    assert result.exit_code == 0, result.stderr
    then = pd.read_csv(RELEASE / "rows" / f"{name}.csv").drop(columns=REDEFINED, errors="ignore")
    now = pd.read_csv(io.StringIO(result.stdout))[then.columns]
    # Sums in BLAS and libm differ in their last digits from one processor to another.
    pd.testing.assert_frame_equal(now, then, rtol=1e-6, atol=1e-9)
