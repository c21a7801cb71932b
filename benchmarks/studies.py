"""The paper's study. Run: python -m benchmarks.studies, with --full to time the whole grids too."""

import sys

from benchmarks.harness import LEXCLI, Figure, report, run_process


def measure():
    run_process(*LEXCLI, "compare", "--only", "size", "--size", "8,9", "--steps", 10)
    yield Figure("`lexcli compare`", run_process(*LEXCLI, "compare").seconds, "s", at_most=60)
    if "--full" in sys.argv:
        seconds = run_process(*LEXCLI, "compare", "--full").seconds
        yield Figure("`lexcli compare --full`", seconds, "s", at_most=360)


if __name__ == "__main__":
    report(measure())
