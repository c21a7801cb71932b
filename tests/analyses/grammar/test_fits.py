"""Counting, and minimum probability flow against plain twins and planted models."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from lexcli.analyses.grammar.maxent import counts as counting
from lexcli.analyses.grammar.maxent.counts import Text, Windows, default_smoothing, smoothed
from lexcli.analyses.grammar.maxent.fitting import Fitter, HeldOut
from lexcli.analyses.grammar.maxent.flip import FlipFlow
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.analyses.grammar.maxent.solver import descend, minimise
from lexcli.analyses.grammar.maxent.swap import SwapFlow, fit_windows
from lexcli.analyses.grammar.partitions import merged


def every_state(size, width):
    return np.array(list(product(range(size), repeat=width)))


def window_energy(tables, state):
    positions = combinations(range(len(state)), 2)
    return sum(table[state[i], state[j]] for table, (i, j) in zip(tables, positions, strict=True))


@given(
    st.lists(st.lists(st.integers(0, 3), max_size=12), min_size=1, max_size=4), st.integers(2, 5)
)
def test_windows_are_counted_within_files_and_across_chunks(files, width):
    files = [[*file, 3] for file in files]
    starts = np.cumsum([0, *map(len, files[:-1])])
    text = Text(np.concatenate(files).astype(np.uint8), 4, 3, starts)
    expected = [tuple(f[i : i + width]) for f in files for i in range(len(f) - width + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "CHUNK", 5)
        windows, pairs = Windows.of(text, width), text.pair_counts()
    found = dict(zip(map(tuple, windows.states.tolist()), windows.counts, strict=True))
    assert found == {state: expected.count(state) for state in expected}
    assert pairs.sum() == sum(len(file) - 1 for file in files)
    assert (pairs == Windows.of(text, 2).pair_counts()).all()


def test_smoothing_is_half_a_count_unless_that_is_over_a_twentieth():
    counts = np.array([[90.0, 0], [5, 5]])
    assert np.allclose(smoothed(counts, default_smoothing(counts)), (counts + 0.5) / 102)
    assert default_smoothing(counts / 5) == 0.05


def test_a_coarse_level_is_the_merged_smoothed_table():
    counts, labels = np.arange(16.0).reshape(4, 4), np.array([0, 1, 0, 0])
    coarse = smoothed(merged(counts, labels), 0.1, np.bincount(labels))
    assert np.allclose(coarse, merged(smoothed(counts, 0.1), labels))


@pytest.mark.parametrize("width", [2, 3, 4, 5])
def test_swap_flow_and_gradient_match_the_definition(width):
    random = np.random.default_rng(width)
    states = np.unique(random.integers(3, size=(25, width)), axis=0)
    windows = Windows(states, random.integers(1, 9, len(states)).astype(float), 3)
    tables, prior = random.normal(size=(2, width * (width - 1) // 2, 3, 3)) / 2
    plain = 0.1 * np.square(tables - prior).sum()
    for state, count in zip(states, windows.counts, strict=True):
        for position, symbol in product(range(width), range(3)):
            if symbol != state[position]:
                other = [*state[:position], symbol, *state[position + 1 :]]
                gap = window_energy(tables, state) - window_energy(tables, other)
                plain += count / windows.counts.sum() * np.exp(gap / 2)
    flow = SwapFlow(windows, prior, 0.1)
    value, gradient, _ = flow(tables.ravel())
    assert value == pytest.approx(plain)
    assert gradient == pytest.approx(approx_fprime(tables.ravel(), lambda j: flow(j)[0]), abs=1e-5)


def test_flip_flow_and_gradient_match_the_definition():
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.ones(9)).reshape(3, 3)
    flow, couplings = FlipFlow(shares, 0.1), random.normal(size=21) / 2
    spins = flow.matrix(couplings)
    assert (spins == spins.T).all() and len(np.unique(spins)) == 21
    plain = 0.1 * np.square(spins).sum()
    for a, b, bit in product(range(3), range(3), range(6)):
        state = np.eye(6)[a] + np.eye(6)[3 + b]
        other = np.abs(state - np.eye(6)[bit])
        plain += shares[a, b] * np.exp((state @ spins @ state - other @ spins @ other) / 2)
    value, gradient, _ = flow(couplings)
    assert value == pytest.approx(plain)
    assert gradient == pytest.approx(approx_fprime(couplings, lambda j: flow(j)[0]), abs=1e-5)


@pytest.mark.parametrize("penalty", [1e-5, 1e-3, 1])
def test_the_quick_solver_reaches_scipys_minimum(penalty):
    counts = np.random.default_rng(0).poisson(1.0, (12, 12)) ** 3.0
    flow = FlipFlow(counts / counts.sum(), penalty)
    ours, theirs = descend(flow, flow.zero, 1e-7), minimise(flow, flow.zero, 1e-8)
    assert ours.converged and ours.couplings == pytest.approx(theirs.couplings, abs=2e-3)


def test_the_solver_finds_the_closed_form_for_pairs():
    counts = np.random.default_rng(0).poisson(1.0, (7, 7)) ** 3.0
    closed = Fitter("swap", 0.02, None).pairs(counts, np.ones(7, int))
    windows = Windows(every_state(7, 2), smoothed(counts, 0.02).ravel(), 7)
    fit = fit_windows(SwapFlow(windows, np.zeros((1, 7, 7)), 0), np.zeros((1, 7, 7)), 1e-7)
    solved = Model(2, fit.couplings / np.log(2))
    assert fit.converged
    assert solved.energies(windows.states) == pytest.approx(closed.tables.ravel(), abs=1e-4)


def test_a_planted_three_word_model_is_recovered():
    random = np.random.default_rng(2)
    truth, states = Model(3, random.normal(size=(3, 5, 5))), every_state(5, 3)
    chances = np.exp2(-truth.energies(states))
    windows = Windows(states, random.multinomial(10**6, chances).astype(float), 5)
    fitter = Fitter.of("swap", 3, 1e-5, None, 10**6)
    model = fitter.windows(windows, np.ones(5, int))
    assert model.converged
    assert chances @ (model.energies(states) - truth.energies(states)) < 2e-4
    far = smoothed(windows.pair_counts(0, 2), 1e-5)
    assert np.abs(model.coupling(1, far) - truth.coupling(1, far)).max() < 0.1


@pytest.mark.parametrize("width", [2, 3, 4, 5])
def test_energies_and_surprisals_are_those_of_enumeration(width):
    tables = np.random.default_rng(width).normal(size=(width * (width - 1) // 2, 3, 3))
    states, model = every_state(3, width), Model(width, tables)
    weights = np.exp2([-window_energy(tables, state) for state in states])
    assert model.energies(states) == pytest.approx(-np.log2(weights / weights.sum()))
    conditional = weights.reshape(-1, 3) / weights.reshape(-1, 3).sum(axis=1, keepdims=True)
    assert model.surprisals(states[::-1]) == pytest.approx(-np.log2(conditional).ravel()[::-1])


def test_held_out_sentences_never_reach_the_training_windows():
    # Each sentence has a symbol of its own.
    series = np.column_stack([np.arange(50)] * 4 + [np.full(50, 50)]).ravel()
    split = HeldOut.of(Text(series, 51, 50, np.array([0])), 3)
    tested = set(split.test.states[:, -1].tolist()) - {50}
    assert len(tested) == 5
    assert not tested & set(split.training.states.ravel().tolist())
