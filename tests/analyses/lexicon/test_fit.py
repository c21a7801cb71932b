import math

import numpy as np
import pytest

from lexcli import filex
from lexcli.analyses.lexicon.fit import fit_filex
from lexcli.analyses.lexicon.settings import HeldSettings
from lexcli.core.errors import SettingError


def fit(weights, tokens, seed, size=64, jobs=1):
    counts = np.random.default_rng(seed).multinomial(tokens, weights / weights.sum())
    held = HeldSettings(size=size, iterations=50, simulations=99)
    return fit_filex(counts[counts > 0], held, seed, jobs)


@pytest.mark.parametrize("beta", [10, 100])
def test_a_planted_beta_is_recovered_at_the_stated_rates(beta):
    lexicons = [filex(beta=beta, iterations=50, seed=seed).probabilities for seed in range(150)]
    fits = [fit(weights, 3000, seed) for seed, weights in enumerate(lexicons)]
    assert np.median([each.beta for each in fits]) == pytest.approx(beta, rel=0.1)
    assert np.median([each.beta_high / each.beta_low for each in fits]) < 2
    # Three standard errors from 95%, 5% and 50%.
    assert np.mean([each.beta_low <= beta <= each.beta_high for each in fits]) > 0.895
    assert np.mean([not each.plausible for each in fits]) < 0.105
    assert 0.37 < np.mean([each.p_value <= 0.5 for each in fits]) < 0.63


@pytest.mark.parametrize(
    "weights",
    [1 / np.arange(1, 65), np.repeat([10.0, 1], [8, 56]), np.ones(32)],
    ids=["zipf", "two-levels", "half-used"],
)
def test_other_shapes_are_rejected(weights):
    assert not any(fit(weights, 5000, seed).plausible for seed in range(5))


def test_a_small_corpus_leaves_beta_open_above():
    fits = [fit(np.ones(8), 80, seed, size=8) for seed in range(10)]
    assert sum(each.beta_high == math.inf and each.beta_low < math.inf for each in fits) >= 8


def test_counts_more_even_than_chance_fit_no_beta():
    fitted = fit_filex(np.full(16, 500), HeldSettings(), 1)
    assert (fitted.beta, fitted.beta_low, fitted.plausible) == (math.inf, None, False)


def test_one_word_is_what_a_single_draw_makes():
    fitted = fit_filex(np.array([500]), HeldSettings(size=64), 1)
    assert (fitted.beta, fitted.beta_low, fitted.plausible) == (1, 1, True)


def test_the_result_does_not_depend_on_the_jobs():
    one, two = (fit(1 / np.arange(1, 65), 500, 1, jobs=jobs) for jobs in (1, 2))
    assert one.columns() == two.columns()
    assert (one.band == two.band).all()


def test_the_size_must_hold_the_words():
    with pytest.raises(SettingError, match="is 2, but the corpus has 3"):
        fit_filex(np.array([3, 2, 1]), HeldSettings(size=2), 1)
