import json
import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from lexcli.analyses.lexicon.estimation import (
    corrected_entropy,
    margin_from_counts,
    margin_from_lines,
)
from lexcli.analyses.lexicon.lexicon import lexicon
from lexcli.core.progress import unwatched
from lexcli.corpus.series import Corpus


def bits(items):
    return entropy(list(Counter(items).values()), base=2)


@given(st.lists(st.lists(st.integers(0, 3), max_size=4), max_size=30))
def test_statistics_equal_their_definitions(tmp_path_factory, messages):
    messages = [[0, 1], *messages]
    path = tmp_path_factory.getbasetemp() / "messages.jsonl"
    path.write_text("\n".join(map(json.dumps, messages)))
    tokens, lengths = [t for m in messages for t in m], list(map(len, messages))
    pairs = bits(pair for message in messages for pair in pairwise(message))
    expected = {
        "tokens": len(tokens),
        "lines": len(messages),
        "unique_tokens": len(set(tokens)),
        "unique_lines": len(set(map(tuple, messages))),
        "tokens_per_line": np.mean(lengths),
        "tokens_per_line_sd": np.std(lengths),
        "entropy": bits(tokens),
        "entropy_normalized": bits(tokens) / math.log2(len(set(tokens))),
        "entropy_per_line": bits(tokens) * np.mean(lengths),
        "bigram_entropy": pairs,
        "conditional_entropy": pairs - bits(t for message in messages for t in message[:-1]),
        "message_entropy": bits(map(tuple, messages)),
    }
    (row,) = lexicon(path, end_token="none", seed=1).rows
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_the_check_values_of_a_real_language(shared):
    (row,) = lexicon(shared / "data/emergent/V13L5s0_full.jsonl").rows
    counted = [row[name] for name in ("lines", "tokens", "unique_tokens", "unique_lines")]
    assert counted == [40_504, 202_520, 13, 2022]
    assert row["entropy"] == pytest.approx(3.6026, abs=5e-5)
    assert row["apparent_padding"] is row["apparent_end_token"] is None


@pytest.mark.parametrize("counts", [[5, 3], [9, 2, 1], [4, 1, 1, 1], [900, 2, *[1] * 40], [1] * 30])
def test_the_correction_is_the_published_formula(counts):
    n, once, twice = sum(counts), counts.count(1), counts.count(2)
    nats = sum(Fraction(x, n) * sum(Fraction(1, k) for k in range(x, n)) for x in counts)
    if once:
        a = 2 * twice / ((n - 1) * once + 2 * twice) if twice else 2 / ((n - 1) * (once - 1) + 2)
        series = -math.log(a) - sum((1 - a) ** r / r for r in range(1, n))
        nats += once / n * (1 - a) ** (1 - n) * series
    assert corrected_entropy(np.array(counts)) == pytest.approx(nats / math.log(2), rel=1e-8)


def test_the_correction_removes_most_of_the_bias():
    shares = 1 / np.arange(1, 301) / (1 / np.arange(1, 301)).sum()
    samples = np.random.default_rng(1).multinomial(500, shares, 200)
    truth = entropy(shares, base=2)
    plain = entropy(samples, base=2, axis=1).mean() - truth
    assert abs(np.mean([*map(corrected_entropy, samples)]) - truth) < abs(plain) / 4


def test_halves_of_tokens_give_the_textbook_standard_error():
    counts = np.repeat([20, 30, 400], [30, 30, 3])
    shares = counts / counts.sum()
    error = math.sqrt(np.cov(np.log2(shares), aweights=shares, ddof=0) / counts.sum())
    assert margin_from_counts(counts, 1, unwatched) == pytest.approx(1.96 * error, rel=0.15)


def test_the_interval_covers_when_a_line_repeats_its_word():
    """Resampling tokens would make it half as wide, and miss far too often."""
    random, shares = np.random.default_rng(2), np.array([8, 4, 2, 1, 1]) / 16
    by_lines = by_tokens = 0
    for seed in range(100):
        lines = np.repeat(random.choice(5, (300, 1), p=shares), 5, axis=1)
        lines[:, -1] = 5
        corpus = Corpus("", "tokens", tuple("abcde."), lines.ravel(), 5, np.array([0]))
        counts = corpus.counts()[:5]
        error = abs(corrected_entropy(counts) - entropy(shares, base=2))
        by_lines += error <= margin_from_lines(corpus, seed, unwatched)
        by_tokens += error <= margin_from_counts(counts, seed, unwatched)
    assert by_lines >= 89
    assert 55 <= by_tokens <= 80


@pytest.mark.parametrize("lengths", [[5] * 20, range(1, 20)])
def test_words_that_never_repeat_give_no_interval(lengths):
    words = iter(range(1000))
    (row,) = lexicon([[next(words) for _ in range(length)] for length in lengths]).rows
    assert row["entropy_corrected_low"] is row["entropy_corrected_high"] is None
    assert row["conditional_entropy"] == pytest.approx(0)
