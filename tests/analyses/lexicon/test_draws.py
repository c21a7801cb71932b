import numpy as np
import pytest
from scipy.stats import entropy

from lexcli import InputError, lexicon

SHARES = 1 / np.arange(1, 41) / (1 / np.arange(1, 41)).sum()


def speak(random, lines):
    """Lines that say a word twice, so that their tokens are not independent."""
    return random.choice(40, (lines, 2), p=SHARES).repeat(2, axis=1)


@pytest.mark.parametrize("lines", [100, 400])
def test_the_interval_covers_what_the_source_gives_at_that_size(lines):
    random = np.random.default_rng(lines)
    samples = random.multinomial(200, SHARES, 20_000)
    truth = {"entropy": entropy(samples, base=2, axis=1), "unique_tokens": (samples > 0).sum(1)}
    rows = [
        lexicon(speak(random, lines), sample=400, draws=10, seed=seed, jobs=1).rows[0]
        for seed in range(60)
    ]
    for name, values in truth.items():
        lows, highs = ([row[f"{name}_{end}"] for row in rows] for end in ("low", "high"))
        assert np.mean((lows <= values.mean()) & (values.mean() <= highs)) >= 0.88
        spread = np.std([row[name] for row in rows])
        assert np.mean(np.subtract(highs, lows)) < 2 * 4 * spread


def test_corpora_of_one_source_agree_only_at_one_size(tmp_path):
    random = np.random.default_rng(0)
    corpora = [random.zipf(1.3, (lines, 4)) for lines in (500, 8000)]
    small, large = lexicon(*corpora, seed=1).rows
    assert large["entropy"] - small["entropy"] > 0.4
    small, large = lexicon(*corpora, sample="smallest", seed=1).rows
    assert small["entropy_low"] < large["entropy"] < small["entropy_high"]
    assert (large["tokens"], large["sample"], large["draws"]) == (2000, 2000, 30)
    again = lexicon(corpora[1], sample=2000, seed=1, jobs=1, label="messages 2")
    assert again.rows[0] == large


def test_a_table_is_sampled_by_tokens(tmp_path):
    (tmp_path / "a.csv").write_text("word,count\na,3\nb,1\n")
    (row,) = lexicon(tmp_path / "a.csv", sample=2, draws=400, seed=1).rows
    assert row["unique_tokens"] == pytest.approx(1.5, abs=0.08)
    with pytest.raises(InputError, match="draws: matters only"):
        lexicon(draws=9)
