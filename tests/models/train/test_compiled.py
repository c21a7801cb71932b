"""The vector code against numpy."""

import numba
import numpy as np
import pytest
from scipy import special, stats

from lexcli.models.train.agents import Agents, initial_weights, layer_shapes, weight_shapes
from lexcli.models.train.evaluation import Speakers
from lexcli.models.train.game import built_in
from lexcli.models.train.settings import GAMES, TrainSettings
from lexcli.simd.functions import draw_waits, exp2, log2, tanh
from lexcli.simd.lanes import LANES, load, store
from lexcli.simd.matrices import BIASED, GATHERED, PLAIN, multiply
from tests.models.train import twins


@numba.njit
def apply_functions(values):
    for place in range(0, values.shape[1], LANES):
        store(values, 0, place, exp2(load(values, 0, place)))
        store(values, 1, place, log2(load(values, 1, place)))
        store(values, 2, place, tanh(load(values, 2, place)))


@numba.njit
def call_multiply(out, left, right, rows, inner, columns, kind):
    multiply(out, left, right, rows, inner, columns, kind)


@numba.njit
def call_draw_waits(waits, generator):
    draw_waits(waits, len(waits), generator)


def random_agents(spread, **given):
    settings, random = TrainSettings(**given), np.random.default_rng(0)
    interface = built_in(settings.game).interface
    shapes = weight_shapes(settings, interface).items()
    weights = {name: random.normal(0, spread, shape).astype(np.float32) for name, shape in shapes}
    return Agents(settings, 1, 0, interface, weights)


def test_elementary_functions():
    count = 2**16
    ranges = np.linspace(-100, 100, count), np.geomspace(1e-8, 30, count), np.linspace(-9, 9, count)
    given = np.array(ranges, np.float32)
    given[2, :3] = -1e30, np.inf, np.nan
    found, exact = given.copy(), given.astype(float)
    apply_functions(found)
    np.testing.assert_allclose(found[0], np.exp2(exact[0]), rtol=5e-7)
    np.testing.assert_allclose(found[1], np.log2(exact[1]), rtol=2e-6)
    np.testing.assert_allclose(found[2], np.tanh(exact[2]), atol=3e-7)


@pytest.mark.parametrize("columns", [16, 32, 48])
@pytest.mark.parametrize("inner", [1, 2, 7, 32])
def test_products_of_every_height_write_only_their_own_cells(inner, columns):
    random = np.random.default_rng(inner)
    out, left, right = random.normal(size=(3, 48, 64)).astype(np.float32)
    for rows in range(27):
        plain = left[:rows, :inner] @ right[:inner, :columns]
        gathered = out[:rows, :columns] + left[:inner, :rows].T @ right[:inner, :columns]
        for kind, part in {
            PLAIN: plain,
            BIASED: plain + right[inner, :columns],
            GATHERED: gathered,
        }.items():
            found, expected = out.copy(), out.copy()
            expected[:rows, :columns] = part
            call_multiply(found, left, right, rows, inner, columns, kind)
            np.testing.assert_allclose(found, expected, atol=2e-5)


def test_noise_is_uniform_and_independent():
    generator, waits = np.array([7], np.uint64), np.empty((400, 64, 64), np.float32)
    for chunk in waits:
        call_draw_waits(chunk, generator)
    uniform = np.exp2(-waits.astype(float)).ravel()
    assert stats.kstest(uniform, "uniform").pvalue > 1e-3
    cells = (uniform * 16).astype(int)
    for lag in (1, 2, 16, 64, 4096):  # The next word, vector, row and chunk.
        pairs = cells.reshape(-1, 2, lag)
        assert stats.chisquare(np.bincount((16 * pairs[:, 0] + pairs[:, 1]).ravel())).pvalue > 1e-3


def test_sampled_words_follow_the_softmax_of_the_logits():
    agents = random_agents(0.3, size=37)
    seen = np.tile([0.3, -0.6], (100_000, 1))
    words, _ = Speakers(agents, sampled=True).respond(seen)
    expected = len(seen) * special.softmax(twins.logits(agents, seen[:1])[0])
    assert stats.chisquare(np.bincount(words, minlength=37), expected).pvalue > 1e-3


@pytest.mark.parametrize("design", ["released", "printed"])
@pytest.mark.parametrize("game", GAMES)
def test_agents_respond_as_their_weights_say(game, design):
    agents = random_agents(1, game=game, agents=design, size=21)
    seen = np.random.default_rng(1).normal(size=(150, agents.interface.observed))
    words, actions = Speakers(agents).respond(seen)
    assert words.tolist() == twins.logits(agents, seen).argmax(axis=1).tolist()
    policy = twins.policy(agents, words, seen)
    expected = policy.argmax(axis=1, keepdims=True) if agents.interface.discrete else policy
    np.testing.assert_allclose(actions, expected, atol=2e-5)


@pytest.mark.parametrize("design", ["released", "printed"])
def test_both_engines_start_from_the_same_kind_of_weights(design):
    from lexcli.models.train.sb3.engine import new_model, open_game

    settings = TrainSettings(game="signal", agents=design)
    environment, interface = open_game(settings)
    theirs = new_model(settings, environment, interface, 1).policy.named_weights()
    theirs = {name: values.detach().numpy() for name, values in theirs.items()}
    ours = initial_weights(settings, interface, 1)
    for name, (_, inputs) in layer_shapes(settings, interface).items():
        pair = [weights[f"{name}.weight"] for weights in (ours, theirs)]
        biases = np.concatenate([weights[f"{name}.bias"] for weights in (ours, theirs)])
        assert stats.ks_2samp(*map(np.ravel, pair)).pvalue > 1e-3
        if design == "released":
            np.testing.assert_allclose(*map(np.linalg.svdvals, pair), rtol=1e-5)
            assert not biases.any()
        else:
            assert 0 < np.abs(biases).max() <= inputs**-0.5
