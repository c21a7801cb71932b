import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import lexcli
from lexcli.core.progress import Cancelled
from lexcli.models.filex.simulation import Runs, simulate


@pytest.mark.parametrize(
    ("alpha", "beta", "size", "iterations"),
    list(itertools.product([1e-12, 1e12], [1, 10**9], [1, 3, 10**6], [0, 1, 4])),
)
def test_extreme_settings_give_a_true_distribution(alpha, beta, size, iterations):
    run = lexcli.filex(alpha=alpha, beta=beta, size=size, iterations=iterations, seed=1)
    assert run.probabilities.min() > 0
    assert run.probabilities.sum() == pytest.approx(1, abs=1e-12)
    assert 0 <= run.entropy <= math.log2(size)
    assert math.copysign(1, run.entropy) == 1
    assert run.entropy == pytest.approx(stats.entropy(run.probabilities, base=2), abs=1e-9)
    assert run.diversity == pytest.approx(1 - (run.probabilities**2).sum(), abs=1e-10)


@pytest.mark.parametrize("size", [1, 3, 64, 1000])
def test_no_iterations_give_exactly_log2_of_the_size(size):
    assert lexcli.filex(size=size, iterations=0).entropy == math.log2(size)


def test_a_lexicon_of_nearly_one_word_keeps_its_digits():
    run = lexcli.filex(alpha=1e-12, beta=1, size=2, iterations=1, seed=0)
    alpha = Fraction(1e-12)
    rare = float(alpha / 2 / (1 + alpha))
    assert run.entropy == pytest.approx(rare * (1 - math.log(rare)) / math.log(2), rel=1e-9, abs=0)
    exact = float((1 - 1 / (1 + alpha) ** 2) / 2)
    assert run.expected_diversity == pytest.approx(exact, rel=1e-12, abs=0)


@pytest.mark.parametrize("beta", [3, 700, 10**7])
def test_a_trace_passes_through_shorter_runs_of_the_same_seed(beta):
    run = lexcli.filex(beta=beta, iterations=12_345, seed=4)
    trace = {row["iteration"]: row["entropy"] for row in run.trace}
    assert trace[0] == 6
    assert trace[12_345] == run.entropy
    assert trace[870] == lexcli.filex(beta=beta, iterations=870, seed=4).entropy


def test_batches_and_time_slices_do_not_change_a_run():
    runs = Runs.of(1.0, [5, 10**8, 40], [9, 64, 200], [10, 30_000, 900], [1, 2, 3])
    reports = []
    together = simulate(runs, progress=lambda done, total: reports.append(done)).entropy
    assert len(reports) > 1
    assert reports == sorted(reports)
    for place, entropy in enumerate(together):
        assert simulate(Runs(*(column[place : place + 1] for column in runs))).entropy == entropy


def test_raising_from_progress_stops_a_very_long_run():
    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        lexcli.filex(beta=1e9, iterations=1e9, progress=stop)


@pytest.mark.parametrize(
    "bad", [{"alpha": 0}, {"alpha": np.nan}, {"beta": 2.5}, {"size": 1e7}, {"seed": -1}, {"bet": 1}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(lexcli.InputError, match=f"^{next(iter(bad))}: "):
        lexcli.filex(**bad)
