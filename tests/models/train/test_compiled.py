"""The compiled agents against numpy."""

import numpy as np
import pytest
from scipy import special, stats

from lexcli.models.train.agents import Agents, design_of
from lexcli.models.train.arena import Arena, load_rules
from lexcli.models.train.evaluation import converse
from lexcli.models.train.settings import GAMES, TrainSettings
from tests.models.train import twins


def random_agents(scale, **given):
    settings, random = TrainSettings(**given), np.random.default_rng(0)
    interface = load_rules(settings).interface
    shapes = design_of(settings, interface).weight_shapes.items()
    weights = {name: random.normal(0, scale, shape).astype(np.float32) for name, shape in shapes}
    return Agents(settings, 1, 0, interface, weights)


def test_sampled_words_follow_the_softmax_of_the_logits():
    agents = random_agents(0.3, size=37)
    seen = np.tile([0.3, -0.6], (100_000, 1))
    words, _ = converse(agents, seen, sampled=True)
    expected = len(seen) * special.softmax(twins.logits(agents, seen[:1])[0])
    assert stats.chisquare(np.bincount(words, minlength=37), expected).pvalue > 1e-3


@pytest.mark.parametrize("design", ["released", "printed"])
@pytest.mark.parametrize("game", GAMES)
def test_agents_respond_as_their_weights_say(game, design):
    agents = random_agents(1, game=game, agents=design, size=21, hidden=40)
    seen = np.random.default_rng(1).normal(size=(150, agents.interface.observed))
    words, actions = converse(agents, seen)
    assert words.tolist() == twins.logits(agents, seen).argmax(axis=1).tolist()
    policy = twins.policy(agents, words, seen)
    expected = policy.argmax(axis=1, keepdims=True) if agents.interface.choices else policy
    np.testing.assert_allclose(actions, expected, atol=2e-5)


@pytest.mark.parametrize("design", ["released", "printed"])
def test_both_engines_start_from_the_same_kind_of_weights(design):
    from lexcli.models.train.sb3.engine import new_model

    settings = TrainSettings(game="signal", agents=design)
    game = load_rules(settings).game
    shapes = design_of(settings, game.interface)
    theirs = new_model(settings, Arena(game, 1), 1).policy.named_weights()
    theirs = {name: values.detach().numpy() for name, values in theirs.items()}
    ours = shapes.initial_weights(1)
    for name, (_, inputs) in shapes.layer_shapes.items():
        pair = [weights[f"{name}.weight"] for weights in (ours, theirs)]
        biases = np.concatenate([weights[f"{name}.bias"] for weights in (ours, theirs)])
        assert stats.ks_2samp(*map(np.ravel, pair)).pvalue > 1e-3
        if design == "released":
            np.testing.assert_allclose(*map(np.linalg.svdvals, pair), rtol=1e-5)
            assert not biases.any()
        else:
            assert 0 < np.abs(biases).max() <= inputs**-0.5
