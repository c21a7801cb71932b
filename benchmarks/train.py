"""Training beside Stable-Baselines3 and JAX. Run: python -m benchmarks.train"""

import os
import signal
import subprocess
import sys
import tempfile
import time

import lexcli
from benchmarks.harness import BASELINES, LEXCLI, Figure, best_time, report, run_process
from lexcli.core.progress import unwatched
from lexcli.models.train.arena import load_rules
from lexcli.models.train.sb3.engine import learn
from lexcli.models.train.settings import TrainSettings

CORNERS = [
    *({"buffer_size": size} for size in (8, 32768)),
    *({"size": size} for size in (8, 37, 256)),
    {"learning_rate": 0.1},
    {"temperature": 0.1},
]
GAMES = [{"game": game} for game in ("nodyn", "recon", "signal")]
SB3_STEPS = 2048


def our_seconds(**settings):
    """The CPU time of a whole run, evaluation included."""
    return best_time(lambda: lexcli.train(seed=1, **settings), 3, time.process_time)


def sb3_seconds(**settings):
    """The sb3 engine's CPU time for a run's training alone, scaled up from its first steps.

    Its cost per step is the same for any buffer of whole minibatches, so a large one is cut short.
    """
    whole = TrainSettings.of(settings)
    short = TrainSettings.of(settings | {"buffer_size": min(whole.buffer_size, SB3_STEPS)})
    rollouts = max(SB3_STEPS * min(whole.buffer_size, 64) // 64 // short.buffer_size, 1)
    training = learn(short, load_rules(short), 1, [0, rollouts], unwatched)
    next(training)
    seconds = best_time(lambda: list(training), 1, time.process_time)
    return seconds * whole.rollouts * whole.buffer_size / (rollouts * short.buffer_size)


def baseline_seconds(script, *arguments):
    def one_core():
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    command = [sys.executable, BASELINES / script, *map(str, arguments)]
    return float(subprocess.check_output(command, preexec_fn=one_core))


def ratio(job, ours, theirs, peer, at_least):
    detail = f"{ours:.3g} s against {theirs:.3g} s"
    return Figure(job, theirs / ours, f"× {peer}", at_least, detail=detail)


def beside_baselines():
    ours, job = our_seconds(), "A default training run, one core"
    yield ratio(job, ours, baseline_seconds("sb3_ppo.py", 5000), "`sb3_ppo.py`", 200)
    yield ratio(job, ours, baseline_seconds("jax_ppo.py"), "`jax_ppo.py`", 4)


def beside_sb3_engine(cases, at_least):
    for settings in cases:
        ((name, value),) = settings.items()
        job = f"`train --{name.replace('_', '-')} {value}`"
        yield ratio(
            job, our_seconds(**settings), sb3_seconds(**settings), "the sb3 engine", at_least
        )


def whole_processes():
    with tempfile.TemporaryDirectory() as empty:
        cold = run_process(*LEXCLI, "train", env=os.environ | {"NUMBA_CACHE_DIR": empty})
    yield Figure("The first `lexcli train`, which compiles", cold.seconds, "s", at_most=30)
    for shape, job in (("csv", "as CSV"), ("table", "with its plots")):
        used = run_process(*LEXCLI, "train", "--format", shape, repeats=3)
        yield Figure(f"`lexcli train` {job}", used.seconds, "s", at_most=1.5)
    yield Figure("Memory for `lexcli train`", used.megabytes, "MB", at_most=400)


def sweeps_and_stopping():
    one, two = (
        best_time(lambda jobs=jobs: lexcli.sweep("train", runs=40, seed=1, jobs=jobs), 3)
        for jobs in (1, 2)
    )
    yield Figure("A training sweep on two cores", one / two, "× one core", at_least=1.8)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with subprocess.Popen([*LEXCLI, "train", "--steps", "1e8"], stdout=subprocess.DEVNULL) as run:
        time.sleep(2.5)
        run.send_signal(signal.SIGINT)
        yield Figure("Ctrl-C in a run of 1e8 steps", best_time(run.wait, 1), "s", at_most=1)


def measure():
    yield from beside_baselines()
    yield from beside_sb3_engine(CORNERS, 50)
    yield from beside_sb3_engine(GAMES, 80)
    yield from whole_processes()
    yield from sweeps_and_stopping()


if __name__ == "__main__":
    report(measure())
