"""`lexcli report` beside pandas. Run: python -m benchmarks.report"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import lexcli
from benchmarks.harness import LEXCLI, Figure, best_time, report, rounded, run_process

ROWS = 10**6

# The same table, as a user of pandas would make it.
_PANDAS = """
import sys
import pandas as pd
from scipy.special import stdtrit
path, by, y = sys.argv[1], sys.argv[2].split(","), sys.argv[3].split(",")
runs = pd.read_json(path, lines=True) if path.endswith("jsonl") else pd.read_csv(path)
table = runs.groupby(by)[y].agg(["count", "mean", "std"]).stack(0)
reach = stdtrit(table["count"] - 1, 0.975) * table["std"] / table["count"] ** 0.5
table.assign(low=table["mean"] - reach, high=table["mean"] + reach).to_csv(sys.stdout)
"""


def logged_runs(rows):
    """Another program's log: 5 models × 4 rates × 50 epochs, with many seeds."""
    generator, row = np.random.default_rng(0), np.arange(rows)
    return pl.DataFrame(
        {
            "model": np.array(["gru", "lstm", "rnn", "transformer", "mlp"])[row // 200 % 5],
            "lr": 10.0 ** -(row // 50 % 4 + 1),
            "seed": row // 1000,
            "epoch": row % 50 + 1,
            "loss": generator.exponential(size=rows),
            "accuracy": generator.random(rows),
        }
    )


def trained_runs(rows):
    """The rows of a real sweep of `train`, copied with new seeds and noise in their measures."""
    grid = {"temperature": "0.5,1,2,4", "size": "8,16,32,64"}
    swept = lexcli.sweep("train", steps=256, episodes=10, seed=1, **grid)
    generator = np.random.default_rng(0)
    measures = ["entropy", "entropy_argmax", "success_rate", "mean_steps", "mean_reward"]
    frame = pl.DataFrame(swept.columns)[np.arange(rows) % len(swept)].with_columns(
        seed=generator.integers(10**15, size=rows), **{n: generator.random(rows) for n in measures}
    )
    return frame, ",".join(measures)


def beside_pandas(job, path, by, y):
    ours = run_process(*LEXCLI, "report", path, stderr=subprocess.DEVNULL)
    theirs = run_process(sys.executable, "-c", _PANDAS, path, by, y)
    detail = (
        f"whole process, {ours.megabytes:.0f} MB; {rounded(path.stat().st_size / 1e6)} MB of text;"
        f" {theirs.seconds / ours.seconds:.1f} × pandas"
    )
    return Figure(job, ours.seconds, "s", None, 3, detail)


def write_inputs(folder):
    sweep = ["filex", "--beta", "1:20:10", "--size", "8:64:10", "--iterations", 10]
    run_process(*LEXCLI, *sweep, "--runs", ROWS // 100, "-o", folder / "filex.csv")
    trained, measures = trained_runs(ROWS)
    trained.write_csv(folder / "train.csv")
    log = logged_runs(ROWS)
    log.write_csv(folder / "log.csv")
    log.write_ndjson(folder / "log.jsonl")
    with (folder / "uneven.jsonl").open("wb") as file:
        log[: ROWS // 2].write_ndjson(file)
        log[ROWS // 2 :].with_columns(_at=pl.lit("12:00"), _layers=[64, 64]).write_ndjson(file)
    trained[:160].write_csv(folder / "small.csv")
    return measures


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measures, logged = write_inputs(folder), ("model,lr,epoch", "loss,accuracy")
        for job, file, columns in (
            ("160 runs of `train`", "small.csv", ("size,temperature", measures)),
            ("a million runs of `filex`", "filex.csv", ("beta,size", "entropy")),
            ("a million runs of `train`", "train.csv", ("size,temperature", measures)),
            ("a million rows of a log", "log.csv", logged),
            ("the same as JSON Lines", "log.jsonl", logged),
            ("the same with uneven members", "uneven.jsonl", logged),
        ):
            yield beside_pandas(f"`report` {job}", folder / file, *columns)
    frame = pd.DataFrame(logged_runs(ROWS).to_dict(as_series=False))
    yield Figure(
        "`report` a DataFrame of a million rows",
        best_time(lambda: lexcli.report(frame).rows),
        "s",
        at_most=3,
    )


if __name__ == "__main__":
    report(measure())
