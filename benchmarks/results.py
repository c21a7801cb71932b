"""Writing, resuming, reading and drawing results. Run: python -m benchmarks.results"""

import os
import tempfile
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.harness import LEXCLI, Figure, best_time, report, run_process, whole_process
from lexcli.measures.correlation import RESAMPLES, correlate


def bootstrap():
    x, y = np.random.default_rng(0).normal(size=(2, 1000))
    ours = best_time(lambda: correlate(x, y))
    theirs = best_time(
        lambda: stats.bootstrap(
            (x, y),
            lambda x, y: stats.kendalltau(x, y).statistic,
            paired=True,
            n_resamples=RESAMPLES,
            method="percentile",
        ),
        1,
    )
    return Figure(
        "τ and its interval, 1,000 runs", theirs / ours, "× scipy", detail=f"{ours:.3f} s"
    )


def measure():
    yield bootstrap()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        large, small, figure = (folder / name for name in ("large.csv", "small.csv", "plot.pdf"))
        sweep = ["filex", "--beta", "1:20:100", "--iterations", 10, "--runs", 10_000]
        yield whole_process("Write a million runs to a file", *sweep, "-o", large)
        os.truncate(large, large.stat().st_size - 1000)
        yield whole_process("Carry on from that file, cut short", *sweep, "-o", large)
        yield whole_process("Plot a million runs in a terminal", *sweep, "--format", "table")
        yield whole_process("`compare` a file of a million runs", "compare", large)
        yield whole_process("Save their plot as a PDF", *sweep, "-o", large, "--figure", figure)
        run_process(*LEXCLI, "filex", "--preset", "alpha", "-o", small)
        yield whole_process("`compare` a file of 1,000 runs", "compare", small, repeats=2)
        yield whole_process(
            "The same with a PDF figure", "compare", small, "--figure", figure, repeats=2
        )


if __name__ == "__main__":
    report(measure())
