"""FiLex beside the compiled pseudocode, and the costs around it. Run: python -m benchmarks.filex"""

import sys
import tempfile
import time
from pathlib import Path

import lexcli
from benchmarks.harness import (
    LEXCLI,
    Figure,
    best_time,
    load_baseline,
    report,
    rounded,
    run_process,
)

BARE_TYPER = "import typer\ntyper.run(lambda: None)\n"
ONE_CACHED_FUNCTION = "import numba\n@numba.njit(cache=True)\ndef f(x):\n    return x + 1\nf(1)\n"
MOST_BASELINE_DRAWS = 4e7


def beside_baseline(job, at_least, **sweep):
    """The baseline's cost is linear in the draws, so it runs a spread of the rows and is scaled."""
    loop = load_baseline("filex_loop")
    loop.entropy(1.0, 1, 2, 1)
    rows = lexcli.sweep(seed=1, jobs=1, **sweep)
    ours = best_time(lambda: lexcli.sweep(seed=1, jobs=1, **sweep), 3, time.process_time)

    def draws(part):
        return sum(row["beta"] * row["iterations"] for row in part)

    stride = min(int(draws(rows) / MOST_BASELINE_DRAWS) + 1, 150)
    sample = list(rows[stride // 2 :: stride])
    names = ("alpha", "beta", "size", "iterations")
    theirs = best_time(
        lambda: [loop.entropy(*(row[name] for name in names)) for row in sample],
        1,
        time.process_time,
    )
    theirs *= draws(rows) / draws(sample)
    detail = f"{rounded(ours)} s against {rounded(theirs)} s"
    return Figure(f"{job}, one core", theirs / ours, "× the plain loop", at_least, detail=detail)


def start_up(folder):
    (folder / "bare.py").write_text(BARE_TYPER)
    (folder / "cached.py").write_text(ONE_CACHED_FUNCTION)
    bare = run_process(sys.executable, folder / "bare.py", "--help", repeats=5).seconds
    for name in ([], ["filex"]):
        ours = run_process(*LEXCLI, *name, "--help", repeats=5).seconds
        job = f"`{' '.join(['lexcli', *name])} --help`"
        yield Figure(job, ours / bare, "× a bare Typer app", at_most=2, detail=f"{ours:.2f} s")
    floor = run_process(sys.executable, folder / "cached.py", repeats=6).seconds
    for shape, job in (("csv", "as CSV"), ("table", "with its plot")):
        command = [*LEXCLI, "filex", "--alpha", "1e-3", "--beta", 10, "--format", shape]
        ours = run_process(*command, repeats=5).seconds
        unit = "× loading one numba function"
        yield Figure(f"One run {job}", ours / floor, unit, at_most=1.4, detail=f"{ours:.2f} s")


def measure():
    for preset, at_least in (("alpha", 15), ("beta", 25), ("size", 15), ("iterations", 15)):
        yield beside_baseline(f"`--preset {preset}`", at_least, preset=preset)
    yield beside_baseline("β = 8 … 32,768 at N = 10,000", 100, beta="8:32768:600", iterations=1e4)

    one, two = (
        best_time(lambda jobs=jobs: lexcli.sweep(preset="beta", runs=2, jobs=jobs), 2)
        for jobs in (1, 2)
    )
    yield Figure("A long sweep on two cores", one / two, "× one core", at_least=1.8)

    tiny = [*LEXCLI, "filex", "--iterations", 10, "--runs"]
    million = run_process(*tiny, 10**6)
    yield Figure("A million tiny runs to a pipe", 1e6 / million.seconds, "rows/s", at_least=1e5)
    for job, arguments in (
        ("ten million runs", ["--iterations", 1, "--runs", 10**7]),
        ("β × N = 1e14", ["--beta", 1e9, "--iterations", 1e5]),
        ("lexicons of a million words", ["--size", 1e6, "--beta", 1e4, "--runs", 4, "--lexicon"]),
    ):
        used = run_process(*LEXCLI, "filex", *arguments)
        detail = f"{used.seconds:.1f} s"
        yield Figure(f"Memory for {job}", used.megabytes, "MB", at_most=400, detail=detail)
    with tempfile.TemporaryDirectory() as folder:
        yield from start_up(Path(folder))


if __name__ == "__main__":
    report(measure())
