"""Calibrating FiLex and predicting with it. Run: python -m benchmarks.predict"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import lexcli
from benchmarks.harness import Figure, best_time, report, whole_process
from benchmarks.predict_tables import PPO
from lexcli.studies.predict.mapping import Belief


def settings(count, seed):
    rng = np.random.default_rng(seed)
    drawn = {name: np.exp(rng.uniform(*np.log(ends), count)) for name, ends in PPO.items()}
    return pd.DataFrame(drawn).round(dict.fromkeys(PPO, 0) | {"learning_rate": 6})


def runs(count):
    """Made up from the prior, since the time does not depend on where they come from."""
    drawn = settings(count, 1)
    means = Belief.prior(drawn.median().to_numpy()).expand(drawn.to_numpy()).intercept
    entropies = np.random.default_rng(2).normal(means, 0.3)
    return drawn.assign(entropy=entropies.clip(0, np.log2(drawn["size"])))


def measure():
    with tempfile.TemporaryDirectory() as name:
        few, many, at = (Path(name) / f"{stem}.csv" for stem in ("few", "many", "at"))
        for table, file in ((runs(100), few), (runs(10_000), many), (settings(1000, 3), at)):
            table.to_csv(file, index=False)
        job = "A calibration on 100 runs, and 1,000 predictions"
        yield whole_process(job, "predict", few, "--at", at, at_most=2, repeats=3)
        seconds = best_time(lambda: lexcli.predict(few, at=at))
        yield Figure("The same through `lexcli.predict`", seconds, "s", at_most=2)
        for job, arguments in (
            ("100 runs, with plots", [few, "--format", "table"]),
            ("100 runs, and 20 suggestions", [few, "--suggest", 20]),
            ("100 runs, and 100,000 predictions", [few, "--learning-rate", "1e-4:0.1:100000"]),
            ("10,000 runs, and their summary", [many, "--summary"]),
        ):
            yield whole_process(f"A calibration on {job}", "predict", *arguments)


if __name__ == "__main__":
    report(measure())
