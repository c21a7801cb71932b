"""Both samplers, alone and together, against exact results and the paper's pseudocode."""

import itertools
import math
from collections import Counter

import numba
import numpy as np
import pytest
from scipy import stats

import lexcli
from lexcli.core.generator import start
from lexcli.models.filex.binomial import _log_ratio_to_mode, binomial
from lexcli.models.filex.sampling import draw_block, draw_from_urn
from lexcli.models.filex.simulation import Runs, simulate

LEVEL = 1e-3


@numba.njit
def compiled_counts(alpha, beta, size, iterations, urn_until, block, runs):
    """Force a schedule: the urn until some iteration, then blocks of a fixed length."""
    counts = np.zeros((runs, size), np.int64)
    generator, urn = np.empty(1, np.uint64), np.empty(size + beta * urn_until, np.uint32)
    for run in range(runs):
        start(generator, run)
        draw_from_urn(generator, counts[run], urn, alpha, beta, 0, urn_until)
        for done in range(urn_until, iterations, block):
            draw_block(generator, counts[run], alpha, beta, done, min(done + block, iterations))
    return counts


def sample(strategy, alpha, beta, size, iterations, runs):
    urn_until, block = {
        "urn": (iterations, 1),
        "multinomial": (0, 1),
        "one block": (0, iterations),
        "urn, then blocks": (1, max(iterations // 3, 2)),
    }[strategy]
    return compiled_counts(float(alpha), beta, size, iterations, urn_until, block, runs)


every_strategy = pytest.mark.parametrize(
    "strategy", ["urn", "multinomial", "one block", "urn, then blocks"]
)


def twin(alpha, beta, size, iterations, runs, fault=None):
    """The pseudocode, for many runs at once. A fault makes it wrong in a classic way."""
    random = np.random.default_rng(5)
    weights = np.full((runs, size), alpha if fault == "no α/S" else alpha / size)
    counts, everyone = np.zeros((runs, size), int), np.arange(runs)
    for _ in range(iterations):
        before = weights if fault == "updated weights" else weights.copy()
        for _ in range(beta):
            edges = before.cumsum(axis=1)
            words = (edges < random.random((runs, 1)) * edges[:, -1:]).sum(axis=1)
            weights[everyone, words] += 1 / beta
            counts[everyone, words] += 1
    return counts


def exact_law(alpha, beta, size, iterations):
    """The probability of every vector of counts, by summing over all histories."""
    law = {(0,) * size: 1.0}
    for _ in range(iterations):
        later = Counter()
        for counts, chance in law.items():
            weights = alpha / size + np.array(counts) / beta
            for words in itertools.product(range(size), repeat=beta):
                grown = tuple(np.bincount(words, minlength=size) + counts)
                later[grown] += chance * math.prod(weights[list(words)] / weights.sum())
        law = later
    return law


def fit_to(law, counts):
    seen = Counter(map(tuple, counts.tolist()))
    assert set(seen) <= set(law)
    observed = np.array([seen[state] for state in law])
    expected = np.array(list(law.values())) * len(counts)
    rare = expected < 10
    if rare.any():
        observed, expected = (np.append(n[~rare], n[rare].sum()) for n in (observed, expected))
    return stats.chisquare(observed, expected).pvalue


def shares(counts, alpha, beta):
    weights = counts / beta + alpha / counts.shape[1]
    return weights / weights.sum(axis=1, keepdims=True)


def closed_form(alpha, beta, size, iterations):
    n = np.arange(1, iterations + 1, dtype=np.longdouble)
    return float((1 - 1 / size) * np.exp(np.log1p(-1 / (beta * (alpha + n) ** 2)).sum()))


@every_strategy
@pytest.mark.parametrize("settings", [(0.7, 3, 3, 5), (0.05, 2, 2, 12), (6.0, 4, 2, 6)])
def test_the_whole_law_of_the_counts_is_exact(strategy, settings):
    assert fit_to(exact_law(*settings), sample(strategy, *settings, 100_000)) > LEVEL


def test_that_check_passes_the_pseudocode_and_fails_both_classic_faults():
    settings = (0.7, 3, 3, 5)
    law = exact_law(*settings)
    assert fit_to(law, twin(*settings, 100_000)) > LEVEL
    assert fit_to(law, twin(*settings, 100_000, "updated weights")) < 1e-100
    assert fit_to(law, twin(*settings, 100_000, "no α/S")) < 1e-100


@every_strategy
def test_one_draw_an_iteration_is_dirichlet_multinomial(strategy):
    states = [s for s in itertools.product(range(11), repeat=3) if sum(s) == 10]
    law = dict(zip(states, stats.dirichlet_multinomial([0.5] * 3, 10).pmf(states), strict=True))
    assert fit_to(law, sample(strategy, 1.5, 1, 3, 10, 50_000)) > LEVEL


@every_strategy
def test_entropy_is_distributed_as_the_pseudocodes(strategy):
    settings = (0.3, 12, 16, 30)
    ours, theirs = (
        stats.entropy(shares(counts, 0.3, 12), axis=1)
        for counts in (sample(strategy, *settings, 4000), twin(*settings, 4000))
    )
    assert stats.ks_2samp(ours, theirs).pvalue > LEVEL


@every_strategy
def test_diversity_has_its_closed_form_mean(strategy):
    settings = (0.01, 150, 8, 40)
    diversity = 1 - (shares(sample(strategy, *settings, 5000), 0.01, 150) ** 2).sum(axis=1)
    assert stats.ttest_1samp(diversity, closed_form(*settings)).pvalue > LEVEL


@pytest.mark.parametrize(
    "settings",
    [
        (1e-3, 10, 64, 1000),
        (1e-3, 300, 8, 2000),
        (1e-12, 3, 4, 50_000),
        (50.0, 2, 3, 100_000),
        (1e-3, 10**9, 5, 20),
        (1e4, 7, 2, 10**6),
        (1.0, 2000, 500, 200),
    ],
)
def test_the_real_schedule_has_the_closed_form_mean(settings):
    runs = Runs.of(*settings, np.arange(1000))
    expected = closed_form(*settings)
    assert runs.expected_diversity()[0] == pytest.approx(expected, rel=1e-11)
    assert stats.ttest_1samp(simulate(runs).diversity, expected).pvalue > LEVEL


@numba.njit
def binomials(trials, chance, count):
    generator = np.empty(1, np.uint64)
    start(generator, trials)
    return np.array([binomial(generator, trials, chance) for _ in range(count)])


@pytest.mark.parametrize(
    ("trials", "chance"),
    [(5, 0.3), (32, 0.5), (159, 0.1), (161, 0.1), (1000, 0.97), (10**9, 3e-9), (10**13, 0.4)],
)
def test_binomial_draws_follow_scipys_distribution(trials, chance):
    law, draws = stats.binom(trials, chance), binomials(trials, chance, 400_000)
    edges = np.unique(law.ppf([1e-4, 1e-3, *np.linspace(0.01, 0.99, 40), 0.999]))
    edges = edges[edges < trials]
    observed = np.bincount(np.searchsorted(edges, draws), minlength=len(edges) + 1)
    expected = np.diff(law.cdf(edges), prepend=0, append=1) * len(draws)
    assert stats.chisquare(observed, expected).pvalue > LEVEL


@pytest.mark.parametrize(("count", "trials"), [(3, 100), (60, 100), (3 * 10**11 + 10**6, 10**12)])
def test_the_acceptance_ratio_keeps_its_precision(count, trials):
    law = stats.binom(trials, 0.3)
    expected = math.log(law.pmf(count) / law.pmf(int((trials + 1) * 0.3)))
    assert _log_ratio_to_mode(count, trials, 0.3) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("preset", "paper"), [("alpha", -0.87), ("beta", 0.95), ("size", 0.77), ("iterations", -0.53)]
)
def test_presets_give_the_papers_tau(preset, paper):
    taus = []
    for seed in range(10):
        columns = lexcli.sweep(preset=preset, seed=seed).columns
        x = 1 / np.array(columns[preset]) if preset == "alpha" else columns[preset]
        taus.append(stats.kendalltau(x, columns["entropy"]).statistic)
    assert np.mean(taus) == pytest.approx(paper, abs=0.04)
