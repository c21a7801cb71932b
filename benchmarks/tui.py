"""How fast the terminal app answers, in a real pseudo-terminal. `--soak` checks its memory."""

import statistics
import sys
import time
from collections.abc import Iterator
from itertools import cycle

import psutil

from benchmarks.harness import LEXCLI, Figure, report, run_process
from tests.tui.terminal import DOWN, ESCAPE, UP, Terminal

SIZES = ((80, 24), (200, 60))
SOAK_SECONDS = 600


def first_screen() -> Iterator[Figure]:
    def once() -> tuple[float, float]:
        with Terminal(size=SIZES[-1]) as app:
            return app.wait_for("New seed"), app.wait_for("word, by rank")

    screen, chart = map(min, zip(*(once() for _ in range(3)), strict=True))
    yield Figure("TUI: first screen", screen, "s", at_most=1, detail=f"its charts at {chart:.2f} s")


def _delays(name: str, times: list[float]) -> Figure:
    worst = f"median of {len(times)}, slowest {max(times):.0f} ms"
    return Figure(name, statistics.median(times), "ms", at_most=50, detail=worst)


def keys(size: tuple[int, int]) -> Iterator[Figure]:
    """From the key's byte going in to the changed text coming out, during the paper's sweeps."""

    def answer(key: str, text: str) -> float:
        app.press(key)
        seconds = app.wait_for(text)
        app.idle(0.15)
        return 1000 * seconds

    def figure(job: str, times: list[float]) -> Figure:
        return _delays("TUI at {}×{}, in a sweep: {}".format(*size, job), times)

    with Terminal("--seed", 1, size=size) as app:
        app.wait_for("word, by rank")
        answer("s", "[1-9] of 30 runs")
        answer("a", "[1-9] of 160 runs")
        edits = [(UP, r"0\.00015"), (DOWN, r"0\.0001\b")] * 8
        yield figure("a field", [answer(*each) for each in edits])
        screens = [("f", "alpha α"), ("s", "points")] * 4 + [("f", "alpha α")]
        yield figure("another screen", [answer(*each) for each in screens])
        turns = [(UP, r"--alpha 0\.0015"), (DOWN, "filex --seed")] * 8
        yield figure("a new FiLex result", [answer(*each) for each in turns])
        app.press("q")
        quitting = app.wait_for_exit()
    yield Figure("TUI at {}×{}: quit in a sweep".format(*size), quitting, "s", at_most=1)


def first_visits(size: tuple[int, int]) -> Iterator[Figure]:
    """Each screen starts its work as it opens, so all but the first come amid that of others."""
    with Terminal("--seed", 1, size=size) as app:
        app.wait_for("word, by rank")
        app.idle(2)
        times = []
        for key in "twslgpm":
            app.press(key)
            times.append(1000 * app.wait_for("Zoom"))
            app.idle(0.5)
    yield _delays("TUI at {}×{}: the first visit to a screen".format(*size), times)


def sweep() -> Iterator[Figure]:
    """Both from the start of the process to the last τ."""
    only = ("--only", "learning_rate", "--learning-rate", "1e-4:0.1:30")
    command = run_process(*LEXCLI, "compare", *only, "--seed", 1, repeats=2).seconds

    def once() -> float:
        with Terminal("--screen", "sweep", "--seed", 1, size=SIZES[-1]) as app:
            return app.wait_for("▶  ━+  30 of 30 runs")

    shown = min(once(), once())
    detail = f"30 runs at 200×60: {shown:.2f} s against {command:.2f} s"
    yield Figure("TUI: a sweep, against the command", shown / command, "×", None, 1.15, detail)


def four_panels() -> Iterator[Figure]:
    """Here the app's start weighs less. It is counted, as is the sweep that `a` interrupts."""
    command = run_process(*LEXCLI, "compare", "--seed", 1).seconds
    began = time.perf_counter()
    with Terminal("--screen", "sweep", "--seed", 1, size=SIZES[-1]) as app:
        app.wait_for("of 30 runs")
        app.press("a")
        app.wait_for("▶  ━+  160 of 160 runs", patience=600)
        shown = time.perf_counter() - began
    detail = f"160 runs at 200×60: {shown:.1f} s against {command:.1f} s"
    yield Figure("TUI: four panels, against the command", shown / command, "×", None, 1.15, detail)


def measure() -> Iterator[Figure]:
    run_process(*LEXCLI, "compare", "--only", "size", "--steps", 300)  # Compile.
    yield from first_screen()
    for size in SIZES:
        yield from keys(size)
        yield from first_visits(size)
    yield from sweep()
    yield from four_panels()


def soak() -> Iterator[Figure]:
    """Use every screen, round and round, and weigh the process after each round."""
    round_of_keys = [
        *("f", "n", UP, DOWN, " ", "", " ", "?", ESCAPE),
        *("t", "n", "", "[", "[", " ", "", "z", ESCAPE),
        *("w", "n", "", "[", "x"),
        *("s", "n", "r", "", "x"),
        *("l", "]", "n", "", "m", "n", "]", "]"),
        *("g", "[", DOWN, "[", UP, "]", "]"),
        *("p", "]", "n", "[", "d", "c"),
    ]
    with Terminal(size=SIZES[-1]) as app:
        app.wait_for("word, by rank")
        process, began, sizes = psutil.Process(app.process.pid), time.monotonic(), []
        for place, key in cycle(enumerate(round_of_keys)):
            app.press(key)
            app.idle(0.6)
            if place == len(round_of_keys) - 1:
                sizes.append(process.memory_info().rss / 2**20)
                if time.monotonic() - began > SOAK_SECONDS:
                    break
        assert app.process.poll() is None, "the app ended"
    early, late = statistics.median(sizes[4:9]), statistics.median(sizes[-5:])
    detail = "MB after each round: " + " ".join(f"{size:.0f}" for size in sizes)
    yield Figure(
        "TUI: memory at minute 10, against minute 2", late / early, "×", None, 1.05, detail
    )


if __name__ == "__main__":
    report(soak() if "--soak" in sys.argv else measure())
