"""Slow, obvious versions of the measures of compositionality. Messages are lists."""

from collections import Counter

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import entropy, spearmanr


def padded(messages):
    width = max(map(len, messages))
    return np.array([[*m, *[-1] * (width - len(m))] for m in messages], dtype=np.int64)


def edits(first, second):
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (a != b)))
    return row[-1]


def topsim(messages, meanings, metric="hamming"):
    pairs = [(a, b) for i, a in enumerate(messages) for b in messages[i + 1 :]]
    scaled = [2 * edits(a, b) / max(1, len(a) + len(b)) for a, b in pairs]
    return spearmanr(pdist(meanings, metric), scaled).statistic


def bits(values):
    return entropy(list(Counter(values).values()), base=2)


def information(first, second):
    return bits(first) + bits(second) - bits(zip(first, second, strict=True))


def _gap(features, meanings):
    gaps = []
    for feature in features:
        if len(set(feature)) > 1:
            *_, second, best = sorted(information(feature, a) for a in zip(*meanings, strict=True))
            gaps.append((best - second) / bits(feature))
    return np.mean(gaps)


def posdis(messages, meanings):
    return _gap(padded(messages).T.tolist(), meanings)


def bosdis(messages, meanings):
    symbols = {symbol for message in messages for symbol in message}
    return _gap([[message.count(symbol) for message in messages] for symbol in symbols], meanings)


def random_language(seed, rows=40, size=4, longest=6, values=3):
    """With ties, repeated rows, empty messages and unequal lengths."""
    random = np.random.default_rng(seed)
    messages = [
        random.integers(size, size=n).tolist() for n in random.integers(longest + 1, size=rows)
    ]
    meanings = random.integers(values, size=(rows, 3)).tolist()
    picked = random.integers(rows, size=rows)
    return [messages[i] for i in picked], [meanings[i] for i in picked]
