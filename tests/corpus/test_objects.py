from collections import Counter

import numpy as np
import pandas as pd
import pytest

from lexcli import lexicon
from lexcli.core.errors import InputError
from lexcli.corpus.reading import read_corpora, read_messages
from lexcli.corpus.settings import CorpusSettings, MessageSettings
from lexcli.tables.table import Table

MESSAGES = [[3, 1, 2], [2, 2, 10]]


def symbols(given, **settings):
    (corpus,) = read_corpora([given], CorpusSettings(**settings))
    return [corpus.alphabet[code] for code in corpus.series]


class Tensor:
    """What we use of PyTorch's, which takes seconds to load."""

    def __init__(self, values):
        self.values = np.array(values)
        self.ndim, self.tolist = self.values.ndim, self.values.tolist


class Tree(list):
    """As NLTK's, a list that cannot be added to one."""

    __radd__ = None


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
        ({"hen": 3}, "Only a lexicon"),
        (pd.DataFrame({"word": ["a", "hen"], "tag": ["DT", "NN"]}), "only if they are all numbers"),
        (pd.DataFrame({"word": ["a", "hen"], "count": [5, 3]}), r"dict\(zip"),
        (Table({"word": ["a", "hen"], "count": [5, 3]}), r"dict\(zip"),
        ([Tree([Tree(["a"]), Tree(["hen"])])], "message 1: a token must be"),
        ("Does a hen lay? " * 20, r"give \[text\]"),
        ("A hen\nlays.", r"give \[text\]"),
        (None, "expected a list"),
        ([], "no tokens"),
    ],
)
def test_what_is_no_corpus_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        symbols(given)


def test_sentences_of_strings_are_words_if_asked():
    sentences = [["The", "hen", ",", "the", "%", "."]]
    assert symbols(sentences) == [*sentences[0], "<end>"]
    assert symbols(sentences, symbols="words") == ["the", "hen", "the", "%", "."]


def test_a_dict_is_a_table_of_counts():
    (row,) = lexicon(Counter(a=8, b=np.int64(4), c=2.0, d=2, e=0, pad=9), padding="pad").rows
    assert (row["tokens"], row["unique_tokens"], row["entropy"]) == (16, 4, 1.75)
    for count in (-1, 0.5, float("nan"), [1]):
        with pytest.raises(InputError, match="count of 'a' must be a whole number"):
            lexicon({"a": count})
    with pytest.raises(InputError, match="count_column"):
        lexicon({"a": 1}, count_column=2)


def test_messages_keep_their_rows():
    corpus = read_messages(
        [[0, 5], [], 7, np.array([1, 2, 0, 1])], MessageSettings(end_token=np.array(0)), ""
    )
    assert corpus.lengths().tolist() == [0, 0, 1, 2]
