"""Distances between corpora, against SciPy, and their floor against simulation."""

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from lexcli.analyses.grammar.distances import PairTable, compare
from lexcli.analyses.grammar.grammar import grammar, grammars
from lexcli.analyses.grammar.hierarchy import text_of
from lexcli.core.errors import SettingError


def language(size, repeats, seed):
    """Sentences of a skewed Markov chain, in which a symbol stays with the chance `repeats`."""
    random = np.random.default_rng(seed)
    rows = random.dirichlet(np.full(size, 0.5), size) / np.arange(1, size + 1)
    rows = ((1 - repeats) * rows / rows.sum(1, keepdims=True) + repeats * np.eye(size)).cumsum(1)

    random = np.random.default_rng([seed, round(100 * repeats), 1])  # Its own stream of draws.

    def speak(count):
        symbols = [random.integers(size, size=count)]
        for _ in range(19):
            symbols.append((rows[symbols[-1], :-1] < random.random((count, 1))).sum(axis=1))
        return [row[: random.integers(3, 21)] for row in np.transpose(symbols)]

    return speak


def test_the_distance_is_scipys_jensen_shannon_squared(corpus_of):
    corpora = [corpus_of(language(6, 0, seed)(50 + 100 * seed), 6, f"c{seed}") for seed in range(3)]
    tables = {each.name: text_of(each).pair_counts().ravel() for each in corpora}
    rows = grammars(*corpora, distances=True).rows
    assert (
        list(rows.columns)[:4] == ["first", "second", "distance", "distance_chance"]
        and len(rows) == 3
    )
    for row in rows:
        plain = jensenshannon(tables[row["first"]], tables[row["second"]], base=2) ** 2
        assert row["distance"] == pytest.approx(plain)


@pytest.mark.parametrize(
    ("size", "repeats", "sentences"),
    [(5, 0, (300, 300)), (30, 0, (40, 40)), (30, 0, (20, 800)), (12, 0.8, (150, 300))],
    ids=["dense", "sparse", "unequal", "bunched"],
)
def test_the_floor_is_the_mean_distance_between_samples_of_one_language(
    corpus_of, size, repeats, sentences
):
    speak = language(size, repeats, 0)
    found = [
        compare(*(PairTable.of(corpus_of(speak(n), size)) for n in sentences)) for _ in range(60)
    ]
    distances, floors = np.transpose(found)
    error = distances.std() / np.sqrt(len(distances))
    assert abs(floors.mean() - distances.mean()) < 3 * error + 0.03 * distances.mean()


def test_the_tree_joins_samples_of_one_language_whatever_their_size(corpus_of):
    one, other = language(20, 0, 1), language(20, 0.1, 1)
    texts = {"a": one(1500), "b": other(1500), "small a": one(150), "small b": other(150)}
    result = grammars(*(corpus_of(text, 20, name) for name, text in texts.items()), distances=True)
    assert result.summary.columns["nearest"] == ["small a", "small b", "a", "b"]
    assert {tuple(merge) for merge in result.linkage[:2, :2].tolist()} == {(0, 2), (1, 3)}
    assert result.matrix[0, 1] < result.matrix[0, 2]  # As counted, size would have decided.


def test_words_share_one_vocabulary_and_classes_merge_them():
    first, second = [["a", "a", "b"]] * 20, [["b", "b", "a"]] * 20
    options = {"distances": True, "symbols": "words", "padding": "none", "end_token": "none"}
    # With its own commonest word, each would look the same as the other.
    assert grammar(first, second, vocabulary=1, **options).matrix[0, 1] > 0.5
    assert grammar(first, second, partition=[["a", "b"]], **options).matrix[0, 1] == 0
    assert grammar(first, [["x", "y", "x"]] * 20, **options).matrix[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": 3}, "would differ"),
        ({"window": 3}, "shapes a grammar"),
        ({"pool": True}, "two or more"),
        ({"tree": True}, "choose one"),
    ],
)
def test_what_a_comparison_cannot_use_is_refused(planted, options, message):
    with pytest.raises(SettingError, match=message):
        grammars(planted, planted, distances=True, **options)


def test_languages_with_no_word_in_common_are_far_apart_however_many_words_are_rare():
    words = np.random.default_rng(0).integers(1000, size=(3, 300, 10))
    spoken = [
        [[f"{name}{n}" for n in row] for row in each]
        for name, each in zip("aab", words, strict=True)
    ]
    result = grammar(*spoken, symbols="words", distances=True, label=["a", "more", "b"])
    assert result.matrix[0, 2] == pytest.approx(1) and result.summary[0]["nearest"] == "more"


def test_distances_take_more_tokens_than_a_grammar_does():
    first, second = np.arange(6000).reshape(2, -1, 3)
    assert grammar(first, second, distances=True).rows[0]["distance"] == pytest.approx(1)
