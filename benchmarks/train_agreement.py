"""Do both engines give the same results in distribution? About five minutes on one core.

Run: python -m benchmarks.train_agreement FOLDER [JOBS]. It carries on from the runs kept in FOLDER.
Runs are short, so that the sb3 engine can make many; entropy has fallen well below its start.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.stats import ks_2samp

import lexcli

FAST_RUNS = 200
CASES = {
    "nav": (30, {"steps": 7680}),
    "nav, printed agents": (16, {"steps": 2560, "agents": "printed"}),
    "nodyn": (16, {"steps": 2560, "game": "nodyn"}),
    "recon": (16, {"steps": 2560, "game": "recon"}),
    "signal": (16, {"steps": 2560, "game": "signal"}),
}


def compare_engines(folder, jobs):
    print("| Game | Steps | sb3 runs | Measure | sb3 | numba | p |\n" + "| --- " * 7 + "|")
    for number, (name, (runs, settings)) in enumerate(CASES.items()):
        slow, fast = (
            lexcli.sweep(
                "train",
                engine=engine,
                runs=count,
                seed=1,
                jobs=jobs,
                output=folder / f"{number}-{engine}.csv",
                **settings,
            )
            for engine, count in (("sb3", runs), ("numba", FAST_RUNS))
        )
        for measure in ("entropy", "entropy_argmax", "mean_reward"):
            samples = [rows.columns[measure] for rows in (slow, fast)]
            means = [f"{np.mean(each):.2f} ± {np.std(each, ddof=1):.2f}" for each in samples]
            chance = f"{ks_2samp(*samples).pvalue:.2f}"
            cells = [name, f"{settings['steps']:,}", str(runs), f"`{measure}`", *means, chance]
            print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    kept = Path(sys.argv[1])
    kept.mkdir(parents=True, exist_ok=True)
    compare_engines(kept, jobs=int(sys.argv[2]) if len(sys.argv) > 2 else None)
