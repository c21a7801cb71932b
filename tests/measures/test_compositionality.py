import itertools
import json

import numpy as np
import pytest

from lexcli.measures.disentanglement import bosdis, posdis
from lexcli.measures.distinct import number_rows
from lexcli.measures.edit_distance import scaled_distances
from lexcli.measures.topsim import pair_codes, pair_distances, topsim
from tests.measures import twins

MEASURES = {topsim: twins.topsim, posdis: twins.posdis, bosdis: twins.bosdis}


def test_the_values_of_a_language_trained_with_egg(shared):
    lines = (shared / "data/lewis/fixed.jsonl").read_text().splitlines()
    messages, meanings = ([json.loads(x)[name] for x in lines] for name in ("message", "meaning"))
    values = [measure(messages, meanings) for measure in MEASURES]
    assert values == pytest.approx([0.221641, 0.040443, 0.152893], abs=1e-6)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize(
    "shape",
    [{}, {"size": 2, "longest": 3}, {"size": 50, "values": 30}, {"longest": 40, "rows": 20}],
)
def test_a_measure_equals_its_twin(measure, shape):
    for seed in range(3):
        messages, meanings = twins.random_language(seed, **shape)
        expected = MEASURES[measure](messages, meanings)
        assert measure(twins.padded(messages), meanings) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("measure", MEASURES)
def test_counts_are_repeats(measure):
    messages, meanings = twins.random_language(1)
    messages, counts = twins.padded(messages), np.arange(40) % 4
    repeated = measure(np.repeat(messages, counts, axis=0), np.repeat(meanings, counts, axis=0))
    assert measure(messages, meanings, counts) == pytest.approx(repeated, abs=1e-12)


def test_real_meanings_are_compared_by_euclidean_distance():
    messages, meanings = twins.random_language(2, values=5)
    meanings = np.array(meanings) * 0.3
    expected = twins.topsim(messages, meanings, "euclidean")
    assert topsim(twins.padded(messages), meanings) == pytest.approx(expected, abs=1e-12)


def test_very_long_messages_are_listed_and_agree():
    messages, meanings = twins.random_language(3, rows=12)
    wide = np.pad(twins.padded(messages), ((0, 0), (0, 600)), constant_values=-1)
    assert topsim(wide, meanings) == pytest.approx(twins.topsim(messages, meanings), abs=1e-12)


def test_pairs_are_right_across_tiles_blocks_and_threads(monkeypatch):
    messages, meanings = twins.random_language(4, rows=1200, longest=20)
    matrix, meanings = twins.padded(messages), np.array(meanings)
    listed = scaled_distances(pair_codes(matrix, 600)[1:], 20)
    pairs = np.concatenate([np.transpose(np.triu_indices(600, 1)) + start for start in (0, 600)])
    for index in range(0, len(pairs), 997):
        a, b = (messages[row] for row in pairs[index])
        assert listed[index] == 2 * twins.edits(a, b) / max(1, len(a) + len(b))
    monkeypatch.setattr("lexcli.measures.edit_distance._STEPS_AT_ONCE", 1000)
    counted = pair_distances(matrix, meanings, np.ones(1200, int), 600, jobs=2)
    differing = (meanings[pairs[:, 0]] != meanings[pairs[:, 1]]).sum(axis=1)
    products = counted.weights * counted.meanings * scaled_distances(counted.codes, 20)
    assert counted.weights.sum() == len(pairs)
    assert products.sum() == pytest.approx(listed @ differing)


def test_a_message_that_equals_its_meaning_scores_one():
    meanings = np.array(list(itertools.product(range(4), repeat=2)))
    assert topsim(meanings, meanings) == posdis(meanings, meanings) == pytest.approx(1)
    assert bosdis(meanings + np.array([0, 4]), meanings) == pytest.approx(1)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("message", [[3, 1], [-1, -1], []])
def test_constant_messages_are_undefined(measure, message):
    assert measure(np.array([message] * 3, dtype=int), [[0, 1], [1, 1], [2, 0]]) is None
    assert measure(np.array([message], dtype=int), [[0, 1]]) is None


def test_one_attribute_cannot_be_disentangled():
    assert posdis([[0], [1]], [[0], [1]]) is bosdis([[0], [1]], [[0], [1]]) is None


def test_rows_are_numbered_as_numpy_numbers_them():
    matrix = np.random.default_rng(0).integers(-1, 40, (50, 30))[np.arange(100) % 50]
    numbers, examples = number_rows(matrix)
    distinct, inverse = np.unique(matrix, axis=0, return_inverse=True)
    assert (numbers == inverse).all() and (matrix[examples] == distinct).all()
