"""The validation tables of docs/methods/predict.md: python -m benchmarks.predict_tables FOLDER

It trains the runs, keeps them in FOLDER, and calibrates on random draws from them. The model was
settled on pool 1 (`--pool 1`). The tables are of pool 2, which has other seeds and settings.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize

import lexcli
from benchmarks.grammar_tables import show
from lexcli.simd.threads import single_threaded
from lexcli.studies.predict.mapping import Belief

PPO = {
    "learning_rate": (3e-4, 0.02),
    "buffer_size": (64, 4096),
    "size": (8, 128),
    "steps": (1e4, 1e5),
}
LEWIS = {
    "learning_rate": (3e-4, 0.02),
    "batch_size": (16, 512),
    "size": (4, 64),
    "updates": (50, 1500),
}
RANGES = {"nav": PPO, "nodyn": PPO, "recon": PPO, "signal": PPO, "lewis": LEWIS}
POOL_SIZES = {1: 140, 2: 300}
RUNS_GIVEN = (6, 10, 20, 40, 80)
DRAWS = 40
SWEPT_RUNS = 12


def run_row(game: str, values: dict[str, float], rng: np.random.Generator) -> dict:
    row = {n: float(f"{v:.3g}") if n == "learning_rate" else round(v) for n, v in values.items()}
    return row | {"seed": int(rng.integers(10**15))} | ({} if game == "lewis" else {"game": game})


def trained(file: Path, game: str, rows: list[dict]) -> pd.DataFrame:
    if not file.exists():
        model = "lewis" if game == "lewis" else "train"
        pd.DataFrame(lexcli.sweep(model, at=rows, jobs=1)).to_csv(file, index=False)
    return pd.read_csv(file).dropna(subset="entropy")


def scattered(folder: Path, game: str, pool: int) -> pd.DataFrame:
    """Runs with each role drawn log-uniformly from its range."""
    rows = []
    for number in range(POOL_SIZES[pool]):
        rng = np.random.default_rng([pool, list(RANGES).index(game), number])
        values = {name: np.exp(rng.uniform(*np.log(ends))) for name, ends in RANGES[game].items()}
        rows.append(run_row(game, values, rng))
    return trained(folder / f"{game}-{pool}.csv", game, rows)


def swept(folder: Path, game: str, pool: int, setting: str) -> pd.DataFrame:
    """Runs across one role's range, with the others at the middle of theirs."""
    ranges = RANGES[game]
    rng = np.random.default_rng(
        [pool, list(RANGES).index(game), 0, list(ranges).index(setting) + 1]
    )
    middle = {name: np.sqrt(low * high) for name, (low, high) in ranges.items()}
    values = np.geomspace(*ranges[setting], SWEPT_RUNS)
    rows = [run_row(game, middle | {setting: value}, rng) for value in values]
    return trained(folder / f"{game}-{pool}-{setting}.csv", game, rows)


def linear(given: np.ndarray, entropies: np.ndarray, new: np.ndarray) -> np.ndarray:
    given, new = (np.column_stack([np.ones(len(x)), x]) for x in (given, new))
    return new @ np.linalg.lstsq(given, entropies)[0]


def gaussian_process(given: np.ndarray, entropies: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Squared-exponential, with a length scale for each role, by the best of three starts at
    maximising the marginal likelihood."""
    given, new = given / given.std(0), new / given.std(0)
    scores, identity = (entropies - entropies.mean()) / entropies.std(), np.eye(len(given))
    squares = (given[:, None] - given) ** 2

    def covariance(logs: np.ndarray, squares: np.ndarray) -> np.ndarray:
        return np.exp(logs[4] - squares @ np.exp(-2 * logs[:4]) / 2)

    def cost(logs: np.ndarray) -> tuple[float, np.ndarray]:
        signal = covariance(logs, squares)
        precision = np.linalg.inv(signal + np.exp(logs[5]) * identity)
        weights = precision @ scores
        slack = precision - np.outer(weights, weights)
        lengths = np.tensordot(slack * signal, squares) * np.exp(-2 * logs[:4])
        gradient = [*lengths, (slack * signal).sum(), np.trace(slack) * np.exp(logs[5])]
        return scores @ weights - np.linalg.slogdet(precision)[1], np.array(gradient)

    bounds = [(-2, 5)] * 4 + [(-5, 5), (-8, 1)]
    fits = [minimize(cost, [x] * 4 + [0, -2], jac=True, bounds=bounds) for x in (0, 0.7, 1.5)]
    logs = min(fits, key=lambda fit: fit.fun).x
    weights = np.linalg.solve(covariance(logs, squares) + np.exp(logs[5]) * identity, scores)
    toward = covariance(logs, (new[:, None] - given) ** 2)
    return entropies.mean() + entropies.std() * toward @ weights


def error(predictions: np.ndarray, runs: pd.DataFrame) -> float:
    """Every model gets to know that entropy lies between 0 and log₂S."""
    bounded = np.clip(predictions, 0, np.log2(runs["size"].to_numpy()))
    return float(np.sqrt(np.mean((bounded - runs.entropy.to_numpy()) ** 2)))


def calibrated(given: pd.DataFrame, new: pd.DataFrame, roles: list[str]) -> dict[str, float]:
    found = lexcli.predict(given, at=new[roles])
    rows, entropies = pd.DataFrame(found.rows.columns), new.entropy.to_numpy()
    # A lexicon of one word, or an even one, can miss its bound by a rounding error.
    inside = (rows.entropy_low - 1e-9 <= entropies) & (entropies <= rows.entropy_high + 1e-9)
    return {
        "error": error(rows.entropy.to_numpy(), new),
        "inside": inside.mean(),
        "better": found.summary[0]["outcome"] == "better",
    }


def one_draw(runs: pd.DataFrame, roles: list[str], count: int, draw: int) -> dict[str, float]:
    order = np.random.default_rng([count, draw]).permutation(len(runs))
    given, new = runs.iloc[order[:count]], runs.iloc[order[count:]]
    task = np.log(given[roles].to_numpy()), given.entropy.to_numpy(), np.log(new[roles].to_numpy())
    return calibrated(given, new, roles) | {
        "linear": error(linear(*task), new),
        "process": error(gaussian_process(*task), new),
        "mean": error(given.entropy.mean(), new),
    }


def main(folder: Path, pool: int, games: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    by_count, by_sweep, by_prior = [], [], []
    for game in games:
        runs, roles = scattered(folder, game, pool), list(RANGES[game])
        for count in RUNS_GIVEN:
            draws = pd.DataFrame(one_draw(runs, roles, count, draw) for draw in range(DRAWS))
            errors = draws[["error", "linear", "process", "mean"]].median()
            shares = [f"{share:.1%}" for share in draws[["inside", "better"]].mean()]
            by_count.append([f"`{game}`", count, *errors, *shares])
        sweeps = [calibrated(swept(folder, game, pool, role), runs, roles) for role in roles]
        by_sweep.append([f"`{game}`", *(f"{s['error']:.2f}, {s['inside']:.0%}" for s in sweeps)])
        if game != "lewis":
            prior = Belief.prior(np.array([3e-3, 256, 1, 5e4])).expand(runs[roles].to_numpy(float))
            by_prior.append(
                [f"`{game}`", len(runs), runs.entropy.std(), error(prior.intercept, runs)]
            )
    show(
        ["Game", "Runs given", "FiLex", "Linear", "Gaussian process", "Mean", "Inside", "`better`"],
        by_count,
    )
    show(["Game", "Rate swept", "Buffer swept", "Size swept", "Steps swept"], by_sweep)
    show(["Game", "Runs in the pool", "S.d. of entropy", "Error of the prior alone"], by_prior)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pool", type=int, choices=POOL_SIZES, default=2)
    parser.add_argument("--games", nargs="+", choices=RANGES, default=list(RANGES))
    with single_threaded():
        main(**vars(parser.parse_args()))
