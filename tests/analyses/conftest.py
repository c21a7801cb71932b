import numpy as np
import pytest

from lexcli.analyses.grammar.grammar import grammar
from lexcli.corpus.series import Corpus


@pytest.fixture(scope="session")
def english(shared):
    """The English treebank in the paper's classes, which the check values are for."""
    return grammar(shared / "data" / "ud-en-pud", symbols="penn").corpus


@pytest.fixture(scope="session")
def corpus_of():
    """Make a corpus from sentences of whole numbers. Its symbols are s0, s1, … and the end."""

    def make(sentences, size, name="made"):
        series = np.concatenate([[*sentence, size] for sentence in sentences]).astype(np.uint16)
        alphabet = (*(f"s{symbol}" for symbol in range(size)), ".")
        return Corpus(name, "tokens", alphabet, series, size, np.array([0]))

    return make


@pytest.fixture(scope="session")
def planted(corpus_of):
    """Three classes of four symbols that follow one another in a ring."""
    random = np.random.default_rng(0)
    lengths = 3 * random.integers(2, 6, 600)
    return corpus_of([4 * (np.arange(n) % 3) + random.integers(4, size=n) for n in lengths], 12)
