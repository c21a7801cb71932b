"""The compiled agents against numpy."""

import numpy as np
import pytest
from scipy import special, stats

from lexcli.models.train.agents import Agents, initial_weights, layer_shapes, weight_shapes
from lexcli.models.train.evaluation import Speakers
from lexcli.models.train.game import built_in
from lexcli.models.train.settings import GAMES, TrainSettings
from tests.models.train import twins


def random_agents(scale, **given):
    settings, random = TrainSettings(**given), np.random.default_rng(0)
    interface = built_in(settings.game).interface
    shapes = weight_shapes(settings, interface).items()
    weights = {name: random.normal(0, scale, shape).astype(np.float32) for name, shape in shapes}
    return Agents(settings, 1, 0, interface, weights)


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
