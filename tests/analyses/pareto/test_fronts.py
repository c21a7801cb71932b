"""Points, fronts and searches, against their definitions and exhaustive enumeration."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from lexcli.analyses.grammar.maxent.counts import mutual_information, smoothed
from lexcli.analyses.grammar.partitions import Dendrogram, merged, renumbered
from lexcli.analyses.pareto.phases import beta_intervals
from lexcli.analyses.pareto.search import bottleneck, walkers
from lexcli.analyses.pareto.search.archive import Archive, offer
from lexcli.analyses.pareto.search.points import (
    Points,
    place_levels,
    place_merged,
    place_model,
    undominated,
)
from lexcli.analyses.pareto.shape import bend, boltzmann_bound, quality
from lexcli.measures.entropy import entropy

seeds = st.integers(0, 10**6)


def random_counts(size, seed):
    random = np.random.default_rng(seed)
    frequencies = random.dirichlet(np.ones(size))
    means = 3000 * np.outer(frequencies, frequencies) * random.gamma(0.7, size=(size, size))
    return random.poisson(means) + np.eye(size)[::-1]


def random_model(size, seed):
    probabilities = smoothed(random_counts(size, seed), 0.02)
    return probabilities, Dendrogram.of(probabilities)


@cache
def every_partition(size):
    rows = [[0]]
    for _ in range(size - 1):
        rows = [[*row, label] for row in rows for label in range(max(row) + 2)]
    return np.array(rows, np.int16)


def plain_point(probabilities, labels):
    sizes = np.bincount(labels)[labels]
    synthetic = merged(probabilities, labels)[np.ix_(labels, labels)] / np.outer(sizes, sizes)
    return -(synthetic * np.log2(probabilities)).sum(), entropy(synthetic)


@given(st.integers(2, 12), seeds)
def test_every_way_to_place_a_grammar_matches_the_definition(size, seed):
    probabilities, tree = random_model(size, seed)
    plain = np.transpose([plain_point(probabilities, labels) for labels in tree.levels])
    for points in (place_levels(probabilities, tree), place_merged(probabilities, tree.levels)):
        assert np.allclose([points.energy, points.entropy], plain, rtol=0, atol=1e-10)
    labels = tree.level(2)
    point = place_model(-np.log2(probabilities), labels, merged(probabilities, labels))
    assert point == pytest.approx(plain[:, -2])


def test_the_dendrogram_is_wards_on_rows_and_columns():
    probabilities, tree = random_model(15, 3)
    energies = -np.log2(probabilities)
    theirs = linkage(np.hstack([energies, energies.T]), "ward")
    assert tree.linkage == pytest.approx(theirs)
    for classes in range(1, 16):
        assert (tree.level(classes) == renumbered(fcluster(theirs, classes, "maxclust"))).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_way_for_large_vocabularies_gives_the_same_tree_even_among_ties(monkeypatch, seed):
    ranks = np.arange(1, 201)
    counts = np.random.default_rng(seed).poisson(30 / np.outer(ranks, ranks) + 0.004)
    probabilities = smoothed(counts.astype(float), 0.05)
    usual, coupled = Dendrogram.of(probabilities), Dendrogram.of_couplings(counts.astype(float))
    monkeypatch.setattr("lexcli.analyses.grammar.partitions.LARGE_ALPHABET", 0)
    tree = Dendrogram.of(probabilities)
    assert tree.linkage == pytest.approx(usual.linkage)
    assert Dendrogram.of_couplings(counts.astype(float)).linkage == pytest.approx(coupled.linkage)
    plain = np.transpose([plain_point(probabilities, labels) for labels in tree.levels[::20]])
    assert place_merged(probabilities, tree.levels[::20]).plane == pytest.approx(plain)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=25))
def test_dominance_and_the_archive_match_the_definition(pairs):
    plain = [not any(e <= a and s >= b and (e, s) != (a, b) for e, s in pairs) for a, b in pairs]
    energies, entropies = np.array(pairs, float).T.copy()
    assert undominated(energies, entropies).tolist() == plain
    archive = Archive.empty(30, 2)
    offer(archive, energies, entropies, np.array(pairs, np.int16))
    kept_energy, kept_entropy, labels = archive.contents()
    assert list(map(tuple, labels.tolist())) == sorted(
        {*map(tuple, np.array(pairs)[plain].tolist())}
    )
    assert ([kept_energy, kept_entropy] == labels.T).all()


def test_a_full_archive_drops_the_grammar_that_adds_least():
    archive, values = Archive.empty(4, 1), np.array([0, 4, 4.1, 6, 9])
    offer(archive, values, values, np.arange(5, dtype=np.int16)[:, None])
    assert archive.contents()[2].ravel().tolist() == [0, 1, 3, 4]


@pytest.mark.parametrize(("size", "seed"), [(8, 0), (8, 1), (8, 2), (9, 3), (9, 4), (9, 5)])
def test_the_search_finds_the_exhaustive_front(size, seed):
    probabilities, tree = random_model(size, seed)
    everything = place_merged(probabilities, every_partition(size))
    best = everything[everything.front]
    found = place_merged(probabilities, walkers.search_front(probabilities, tree, seed))
    assert found.energy == pytest.approx(best.energy, abs=1e-9)
    assert found.entropy == pytest.approx(best.entropy, abs=1e-9)


@settings(max_examples=25)
@given(st.integers(2, 25), seeds)
def test_invariants_of_a_searched_front(size, seed):
    probabilities, tree = random_model(size, seed)
    labels = walkers.search_front(probabilities, tree, seed, effort=0.05)
    front, bound = place_merged(probabilities, labels), boltzmann_bound(probabilities, 2001)
    assert front.optimal.all() and (np.diff(front.energy) > 0).all()
    assert front.energy[0] == pytest.approx(entropy(probabilities)) == front.entropy[0]
    assert front.entropy[-1] == pytest.approx(2 * np.log2(size))
    assert (front.entropy <= np.interp(front.energy, bound.energy, bound.entropy) + 1e-5).all()
    assert quality(place_levels(probabilities, tree), bound) - 1e-9 <= quality(front, bound) <= 1
    intervals = beta_intervals(front)
    for beta in (0.05, 0.3, 0.6, 0.9, 1.0, 3.0):
        low, high = intervals[np.argmin(front.energy - front.entropy / beta)]
        assert low - 1e-9 <= beta <= high + 1e-9
    assert intervals[0, 0] <= 1 + 1e-9


def test_the_search_depends_on_its_seed_and_not_on_cores_or_slices(monkeypatch):
    probabilities, tree = random_model(40, 0)
    first = walkers.search_front(probabilities, tree, 1, 0.1, jobs=1)
    assert np.array_equal(first, walkers.search_front(probabilities, tree, 1, 0.1, jobs=3))
    assert not np.array_equal(first, walkers.search_front(probabilities, tree, 2, 0.1))
    monkeypatch.setattr(walkers, "SLICE_CELLS", 2000)
    sliced, bound = (
        walkers.search_front(probabilities, tree, 1, 0.1),
        boltzmann_bound(probabilities),
    )
    qualities = [quality(place_merged(probabilities, each), bound) for each in (first, sliced)]
    assert qualities[0] == pytest.approx(qualities[1], abs=0.005)


def test_a_uniform_model_has_a_front_of_one_point():
    probabilities = np.full((4, 4), 1 / 16)
    labels = walkers.search_front(probabilities, Dendrogram.of(probabilities), 0)
    front = place_merged(probabilities, labels)
    assert len(labels) == 1 and bend(front) == 0
    assert quality(front, boltzmann_bound(probabilities)) is None


def test_quality_is_a_staircase_area_and_bend_a_distance():
    bound = Points(np.array([2.0, 2, 6]), np.array([2.0, 4, 4]))
    front = Points(np.array([2.0, 3, 5, 6]), np.array([2.0, 3.5, 3, 4]))
    assert quality(front, bound) == pytest.approx(0.75 * 0.75)
    assert bend(front) == pytest.approx(0.5 / np.sqrt(2))


@pytest.mark.parametrize("seed", range(4))
def test_the_information_search_finds_the_exhaustive_best(seed):
    counts, tree = random_counts(8, seed), random_model(8, seed)[1]
    best = np.zeros(9)
    for labels in every_partition(8):
        classes = labels.max() + 1
        best[classes] = max(best[classes], mutual_information(merged(counts, labels)))
    found = bottleneck.search_classes(counts, tree, range(1, 9), seed)
    assert (found.max(axis=1) + 1).tolist() == list(range(1, 9))
    assert bottleneck.kept_by(counts, found) == pytest.approx(best[1:])


@given(st.integers(2, 12), seeds)
def test_information_by_levels_matches_merging_each(size, seed):
    counts, tree = random_counts(size, seed), random_model(size, seed)[1]
    plain = [mutual_information(merged(counts, labels)) for labels in tree.levels]
    assert bottleneck.kept_by_levels(counts, tree) == pytest.approx(plain, abs=1e-10)
    assert bottleneck.kept_by(counts, tree.levels) == pytest.approx(plain, abs=1e-10)
