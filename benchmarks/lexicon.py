"""Measuring lexicons and fitting FiLex to them. Run: python -m benchmarks.lexicon"""

import tempfile
import warnings
from pathlib import Path

import numpy as np

import lexcli
from benchmarks import corpora
from benchmarks.corpus import write_messages, write_prose
from benchmarks.harness import Figure, best_time, report, whole_process
from lexcli.analyses.lexicon.power_law import fit_power_law


def zipf_beside_powerlaw(job, counts):
    """Its default is an approximate fit, which is timed. Its exact fit checks ours."""
    import powerlaw

    def ours():
        return fit_power_law(
            *(each.astype(float) for each in np.unique(counts, return_counts=True))
        )

    def theirs(**options):
        with warnings.catch_warnings(action="ignore"):
            fit = powerlaw.Fit(counts, discrete=True, verbose=0, **options)
            return fit.power_law.alpha, fit.xmin

    (alpha, xmin, _), exact = ours(), theirs(estimate_discrete=False)
    fast, slow = best_time(ours), best_time(theirs, repeats=1)
    detail = (
        f"{fast * 1e3:.2g} ms against {slow:.2g} s; α {alpha:.4f} from {xmin:.0f}, "
        f"against {exact[0]:.4f} from {exact[1]:.0f}"
    )
    return Figure(f"Zipf's fit to {job}", slow / fast, "× `powerlaw`", at_least=10, detail=detail)


def measure():
    english = lexcli.lexicon(corpora.english("sherlock")).lexicons[0].counts
    yield zipf_beside_powerlaw("4,500 English words", english)
    yield zipf_beside_powerlaw("50,000 planted counts", np.random.default_rng(0).zipf(2, 50_000))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lexcli.train(seed=1, messages=folder / "agents.jsonl")
        for job, arguments in (
            ("of 200,000 tokens", [corpora.messages()]),
            ("of ten million tokens", [write_messages(folder / "a.jsonl", 10**7)]),
            ("of a million raw words", [write_prose(folder / "a.txt", 10**6)]),
            ("of a million raw words, with `--laws`", [folder / "a.txt", "--laws"]),
            ("of 30 samples of 100,000 of those", [folder / "a.txt", "--sample", 10**5]),
            ("of trained agents, with `--fit`", [folder / "agents.jsonl", "--fit", "--size", 64]),
            ("of 4,500 English words, with `--fit`", [corpora.english("sherlock"), "--fit"]),
        ):
            yield whole_process(f"The lexicon {job}", "lexicon", *arguments, "--seed", 1, repeats=2)


if __name__ == "__main__":
    report(measure())
