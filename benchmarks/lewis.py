"""The Lewis game beside plain PyTorch. Run: python -m benchmarks.lewis"""

import os
import signal
import subprocess
import tempfile
import time

import lexcli
from benchmarks.harness import LEXCLI, Figure, load_baseline, report, run_process, whole_process

PUBLISHED = {"values": 25, "size": 100, "hidden": 500, "batch_size": 5120}
# The settings, our updates, the baseline's, and the target. An update costs the baseline the same
# throughout a run, so a few stand for all. Ours cost most at first, when few prefixes are shared.
BESIDE_BASELINE = {
    "the defaults": ({}, 1000, 100, 15),
    "a batch of 32": ({"batch_size": 32}, 1000, 200, 12),
    "the published scale": (PUBLISHED, 4, 2, 3),
    "10,000 objects, length 10": (
        {"attributes": 4, "length": 10, "hidden": 128, "batch_size": 512},
        20,
        10,
        2,
    ),
}
BESIDE_TORCH_ENGINE = {
    "gumbel": {"estimator": "gumbel"},
    "discriminate": {"task": "discriminate"},
    "variable length": {"ending": "variable"},
    "all three": {"estimator": "gumbel", "task": "discriminate", "ending": "variable"},
}


class Timed(Exception):
    pass


def our_seconds(updates, jobs=1, clock=time.process_time, **settings):
    """The time of an update, after the first ones have touched the memory."""
    marks = []

    def mark(done, total):
        if done == int(done):
            marks.append((done, clock()))
        if marks and done >= marks[0][0] + updates:
            raise Timed

    try:
        lexcli.lewis(updates=10**6, seed=1, snapshots=0, jobs=jobs, progress=mark, **settings)
    except Timed:
        (first, began), (last, ended) = marks[0], marks[-1]
    return (ended - began) / (last - first)


def baseline_seconds(updates, **settings):
    baseline, marks = load_baseline("torch_lewis"), []
    baseline.torch.set_num_threads(1)
    given = baseline.Settings(updates=updates + 1, **settings)
    baseline.train(given, lambda *_: marks.append(time.process_time()))
    return (marks[-1] - marks[0]) / updates


def ratio(job, ours, theirs, target):
    detail = f"{1e3 * ours:,.2f} ms an update against {1e3 * theirs:,.2f}"
    return Figure(job, theirs / ours, "×", at_least=target, detail=detail)


def speeds():
    lexcli.lewis(updates=1).row()  # Compile.
    for name, (settings, updates, few, target) in BESIDE_BASELINE.items():
        ours, theirs = our_seconds(updates, **settings), baseline_seconds(few, **settings)
        yield ratio(f"Against plain PyTorch, {name}", ours, theirs, target)
    for name, settings in BESIDE_TORCH_ENGINE.items():
        ours, theirs = our_seconds(60, **settings), our_seconds(20, engine="torch", **settings)
        yield ratio(f"Against the torch engine, {name}", ours, theirs, 2)


def processes():
    alone, shared = (our_seconds(2, jobs, time.perf_counter, **PUBLISHED) for jobs in (1, 2))
    yield Figure("One run at the published scale, on two cores", alone / shared, "× one core")
    yield whole_process("`lexcli lewis`", "lewis", "--seed", 1, repeats=2)
    short, long = (
        run_process(*LEXCLI, "lewis", "--batch-size", 8, "--updates", updates).megabytes
        for updates in (1000, 30_000)
    )
    yield Figure("Memory after 30,000 updates, against 1,000", long / short, "×", at_most=1.05)

    options = [f"--{name.replace('_', '-')}={value}" for name, value in PUBLISHED.items()]
    with subprocess.Popen([*LEXCLI, "lewis", *options], stdout=subprocess.DEVNULL) as process:
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        began = time.perf_counter()
    yield Figure("Ctrl-C at the published scale", time.perf_counter() - began, "s", at_most=1)


def first_run():
    with tempfile.TemporaryDirectory() as cache:
        cold = os.environ | {"NUMBA_CACHE_DIR": cache}
        used = run_process(*LEXCLI, "lewis", "--updates", 1, env=cold, stderr=subprocess.DEVNULL)
    yield Figure("The first run, which compiles", used.seconds, "s", at_most=30)


def measure():
    yield from speeds()
    yield from processes()
    yield from first_run()


if __name__ == "__main__":
    report(measure())
