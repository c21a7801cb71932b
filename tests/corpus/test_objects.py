import numpy as np
import pandas as pd
import pytest

from lexcli.core.errors import InputError
from lexcli.corpus.reading import read_corpora, read_messages
from lexcli.corpus.settings import CorpusSettings, MessageSettings

MESSAGES = [[3, 1, 2], [2, 2, 10]]


def symbols(given, **settings):
    (corpus,) = read_corpora([given], CorpusSettings(**settings))
    return [corpus.alphabet[code] for code in corpus.series]


class Tensor:
    """What we use of PyTorch's, which takes seconds to load."""

    def __init__(self, values):
        self.values = np.array(values)
        self.ndim, self.tolist = self.values.ndim, self.values.tolist


@pytest.mark.parametrize(
    "dress",
    [
        list,
        iter,
        np.array,
        Tensor,
        pd.DataFrame,
        pd.Series,
        lambda rows: np.array(rows, float),
        lambda rows: np.array(rows).astype(str),
        lambda rows: [np.array(row, np.uint8) for row in rows],
        lambda rows: [tuple(map(np.int64, row)) for row in rows],
        lambda rows: map(Tensor, rows),
    ],
)
def test_messages_in_any_container(dress):
    assert symbols(dress(MESSAGES)) == ["3", "1", "2", ".", "2", "2", "10", "."]


def test_tagged_sentences_are_like_a_tagged_file(read):
    text = "The/DET hen/NOUN ,/. lays/VERB\nUp/PRT !/."
    for pair in (tuple, list):
        sentences = [
            [pair(token.split("/")) for token in line.split()] for line in text.split("\n")
        ]
        for kind in (None, "words", "tags"):
            assert symbols(sentences, symbols=kind) == read("a.pos", text, symbols=kind)
    assert symbols(text.split("\n"), input_format="tagged") == read("a.pos", text)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["a.txt", "b.txt"], "separate arguments.*--input-format text"),
        (np.arange(5), r"Give \[tokens\]"),
        ([("the", "DT"), ("hen", "NN")], "a list of pairs for each sentence"),
        ([[1, 2], [1, 2.5]], "message 2: a token must be a whole number"),
        ([[1, 2], [float("nan")]], "message 2"),
        (np.ones((2, 3, 4)), "argmax"),
        ([[("the", "DT"), "hen"]], "sentence 1: .* is not a"),
        ([[1, 2], 3], "expected a list"),
        ({"hen": 3}, "expected a list"),
        (None, "expected a list"),
        ([], "empty"),
    ],
)
def test_what_is_no_corpus_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        symbols(given)


def test_messages_keep_their_rows():
    corpus = read_messages(
        [[0, 5], [], 7, np.array([1, 2, 0, 1])], MessageSettings(end_token=0), ""
    )
    assert corpus.lengths().tolist() == [0, 0, 1, 2]
