"""Processes whose memory is known, each as one unbroken sequence."""

import numpy as np

from lexcli.corpus.series import Corpus


def corpus(*files):
    size = int(max(map(np.max, files))) + 1
    series = np.concatenate([np.append(file, size) for file in files]).astype(np.uint16)
    starts = np.cumsum([0, *(len(file) + 1 for file in files[:-1])])
    return Corpus("made", "tokens", (*map(str, range(size)), "."), series, size, starts)


def coin(random, length):
    return random.integers(2, size=length)


def _words(random, length, word):
    """A fair coin chooses between the two symbols of `word` and the other single symbol."""
    heads = coin(random, length).astype(bool)
    symbols = np.where(heads[:, None], word, [1 - word[0], -1]).ravel()
    return symbols[symbols >= 0][:length]


def golden_mean(random, length):
    return _words(random, length, [0, 1])


def even(random, length):
    return _words(random, length, [1, 1])


def sticky(random, length, size, stay):
    """A Markov chain that keeps its symbol with chance `stay`, and otherwise draws a new one."""
    return random.integers(size, size=length)[np.cumsum(random.random(length) >= stay) % length]


def hierarchy(random, depth, flip=0.05):
    """The leaves of a binary tree, in which each child copies its parent but for a rare flip."""
    symbols = coin(random, 64)
    for _ in range(depth):
        symbols = np.repeat(symbols, 2) ^ (random.random(2 * len(symbols)) < flip)
    return symbols
