"""What the benchmarks share: timing, the baselines, and the form of a figure."""

import importlib.util
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from benchmarks.corpora import MissingCorpus

BASELINES = Path(__file__).with_name("baselines")
LEXCLI = [sys.executable, "-m", "lexcli"]

# A child's peak memory starts at its parent's, so a small process stands between.
_MEASURE_CHILD = """
import os, resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - began, peak)
"""


def rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@dataclass(frozen=True)
class Figure:
    job: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        """A row of a Markdown table."""
        target, met = "", True
        if self.at_least is not None:
            target, met = f"≥ {self.at_least:,g}", self.value >= self.at_least
        if self.at_most is not None:
            target, met = f"≤ {self.at_most:,g}", self.value <= self.at_most
        cells = [
            self.job,
            f"{rounded(self.value)} {self.unit}".strip(),
            target + " (missed)" * (not met),
            self.detail,
        ]
        return "| " + " | ".join(cells) + " |"


@dataclass(frozen=True, order=True)
class Process:
    seconds: float
    megabytes: float


def run_process(*command: object, repeats: int = 1, **options: object) -> Process:
    """The fastest of `repeats` runs of a whole process, whose output is dropped."""

    def once() -> Process:
        wrapped = [sys.executable, "-c", _MEASURE_CHILD, *map(str, command)]
        return Process(*map(float, subprocess.check_output(wrapped, **options).split()))

    return min(once() for _ in range(repeats))


def whole_process(
    job: str, *arguments: object, at_most: float | None = None, repeats: int = 1
) -> Figure:
    """The time of a lexcli command, start-up included."""
    used = run_process(*LEXCLI, *arguments, repeats=repeats, stderr=subprocess.DEVNULL)
    return Figure(job, used.seconds, "s", None, at_most, f"whole process, {used.megabytes:.0f} MB")


def best_time(
    work: Callable[[], object], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The fastest of `repeats` calls. Pass `time.process_time` for CPU time."""

    def once() -> float:
        began = clock()
        work()
        return clock() - began

    return min(once() for _ in range(repeats))


def load_baseline(name: str) -> ModuleType:
    """Import one of the programs in baselines/."""
    spec = importlib.util.spec_from_file_location(name, BASELINES / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def report(figures: Iterable[Figure]) -> None:
    """Print figures as they come. Each benchmark ends with `report(measure())`."""
    print("| Job | Measured | Target | Detail |\n| --- | --- | --- | --- |")
    try:
        for figure in figures:
            print(figure, flush=True)
    except MissingCorpus as missing:
        print(f"\nThe other rows need a corpus: {missing}.")
