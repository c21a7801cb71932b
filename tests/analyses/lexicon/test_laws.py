import itertools
import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special, stats

from lexcli import InputError, lexicon
from lexcli.analyses.lexicon import zipf
from lexcli.analyses.lexicon.laws import expected_types
from lexcli.analyses.lexicon.power_law import fit_power_law
from lexcli.analyses.lexicon.random_typing import Forms, type_at_random
from lexcli.core.progress import unwatched


def fit(counts):
    return fit_power_law(*(each.astype(float) for each in np.unique(counts, return_counts=True)))


def plain_fit(counts):
    """Every cut-off in turn, with SciPy's ζ and the distance at every whole number."""
    fits = []
    for xmin in np.unique(counts)[:-2]:
        if len(tail := np.sort(counts[counts >= xmin])) < 10:
            break
        alpha = optimize.minimize_scalar(
            lambda a, x=tail: a * np.log(x).mean() + np.log(special.zeta(a, x[0])),
            bounds=(1.01, 50),
            options={"xatol": 1e-9},
        ).x
        x = np.unique([tail, tail + 1])
        model = special.zeta(alpha, x) / special.zeta(alpha, xmin)
        fits.append((np.abs(1 - np.searchsorted(tail, x) / len(tail) - model).max(), alpha, xmin))
    distance, alpha, xmin = min(fits)
    return alpha, xmin, distance


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_equals_its_plain_twin(seed):
    random = np.random.default_rng(seed)
    for counts in (
        random.zipf(1.7, 300),
        random.zipf(3, 2000) + random.poisson(2, 2000),
        1 + random.poisson(20, 300),
        np.ceil(random.lognormal(6, 2, 150)),
    ):
        assert fit(counts) == pytest.approx(plain_fit(counts), rel=1e-4)


@pytest.mark.filterwarnings("ignore")
def test_the_fit_is_that_of_the_powerlaw_package():
    powerlaw = pytest.importorskip("powerlaw")
    random = np.random.default_rng(0)
    counts = random.zipf(2.2, 3000) + random.poisson(1, 3000)
    theirs = powerlaw.Fit(counts, discrete=True, estimate_discrete=False, verbose=0)
    assert fit(counts)[:2] == pytest.approx((theirs.power_law.alpha, theirs.xmin), rel=1e-3)


def fit_zipf(counts, seed=1):
    return zipf.fit_zipf([zipf.Spectrum.of(counts)], seed, 1, unwatched)


def test_power_laws_are_covered_and_pass_and_others_fail(monkeypatch):
    monkeypatch.setattr(zipf, "RESAMPLES", 100)
    random = np.random.default_rng(1)
    fits = [fit_zipf(random.zipf(2, 1000), seed) for seed in range(40)]
    assert sum(each.alpha_low < 2 < each.alpha_high for each in fits) >= 35
    assert 31 <= sum(each.p_value >= 0.1 for each in fits) < 40
    verdicts = [replace(fits[0], p_value=p / 101).plausible for p in (2, 9, 13, 25)]
    assert verdicts == [False, None, None, True]
    for counts in (random.geometric(0.05, 5000), 1 + random.poisson(50, 5000)):
        assert fit_zipf(counts).plausible is False
    assert fit_zipf(np.array([1, 2] * 50)) is None


def test_the_laws_of_samples_are_means_over_the_draws(monkeypatch):
    monkeypatch.setattr(zipf, "RESAMPLES", 10)
    counts = {"x" * (1 + rank % 7) + str(rank): 3000 // rank for rank in range(1, 2000)}
    options = {"sample": 2000, "laws": True, "jobs": 1}
    runs = [lexicon(counts, draws=20, seed=seed, **options) for seed in range(6)]
    firsts = [{word["word"]: word["count"] for word in run.frequencies} for run in runs]
    lone = [lexicon(first, laws=True, jobs=1) for first in firsts]
    for name in ("zipf_alpha", "heaps_exponent", "abbreviation_tau", "abbreviation_optimality"):
        means, singles = ([each.rows[0][name] for each in results] for results in (runs, lone))
        assert np.std(means) < np.std(singles) / 2
        assert np.mean(means) == pytest.approx(np.mean(singles), abs=1.5 * np.std(singles))


def test_heaps_curve_is_the_mean_over_every_sample():
    tokens, counts = "aaaabbcd", np.array([4, 2, 1, 1])
    means = [np.mean([len(set(s)) for s in itertools.combinations(tokens, n)]) for n in range(1, 9)]
    assert expected_types(counts, np.arange(1, 9)) == pytest.approx(means)
    limit = (1 - (1 - counts / 8) ** 3).sum()
    assert expected_types(counts * 10**12, np.array([3])) == pytest.approx(limit)


def test_abbreviation_counts_letters_or_symbols(tmp_path):
    (tmp_path / "a.txt").write_text("né né né né a a it's bbbb")
    messages = [[1, 2]] * 4 + [[1]] * 2 + [[3, 2, 1], [2, 2, 2, 3]]
    signs = {"né": 4, "%": 2, "it's": 1, "bbbb": 1}
    words, whole, table = lexicon(tmp_path / "a.txt", messages, signs, laws=True, seed=1).rows
    assert (words["unit"], whole["unit"]) == ("words", "messages")
    expected = {
        "tau": stats.kendalltau([4, 2, 1, 1], [2, 1, 3, 4]).statistic,
        "length": 17 / 8,
        "length_chance": 10 / 4,
        "length_least": 15 / 8,
        "optimality": 3 / 5,
    }
    for row in (words, whole, table):
        assert {name: row[f"abbreviation_{name}"] for name in expected} == pytest.approx(expected)


def test_random_typing_has_the_corpus_lengths_and_letters():
    forms = Forms(np.array([60_000, 30_000, 10_000]), np.array([1, 2, 9]), np.array([3.0, 1.0]))
    typed = type_at_random(forms, 1)
    assert typed.counts.sum() == 100_000
    assert typed.counts @ typed.lengths / 100_000 == pytest.approx(2.1, rel=0.01)
    assert (typed.lengths.min(), typed.lengths.max()) == (1, 9)
    rare, common = sorted(typed.counts[typed.lengths == 1])
    assert common / rare == pytest.approx(3, rel=0.05)


def test_what_is_undefined_is_empty_and_explained(cli, tmp_path):
    (tmp_path / "a.tok").write_text("1 2\n2 1\n1 2\n")
    result = json.loads(cli("lexicon", "a.tok", "--laws", "--format", "json").stdout)
    assert result["rows"][0]["zipf_alpha"] is result["rows"][0]["abbreviation_tau"] is None
    assert result["heaps"][-1] == {"corpus": "a.tok", "tokens": 3, "unique_tokens": 2}
    shown = " ".join(cli("lexicon", "a.tok", "--laws", "--format", "table").stdout.split())
    assert "too few different counts" in shown
    assert "one length or one count" in shown
    with pytest.raises(InputError, match="unit: matters only"):
        lexicon(unit="words")
