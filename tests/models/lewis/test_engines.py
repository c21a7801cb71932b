"""The compiled engine against the plain PyTorch model, from the same weights, batch and noise."""

from itertools import product

import numpy as np
import pytest

from lexcli.models.lewis.batches import Batches, Urn
from lexcli.models.lewis.compiled import engine as compiled
from lexcli.models.lewis.compiled import layout
from lexcli.models.lewis.objects import Objects, every_object
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.weights import initial_weights

pytest.importorskip("torch")
from lexcli.models.lewis.pytorch import engine as plain

AWKWARD = {"values": 5, "size": 4, "length": 4, "hidden": 21, "embedding": 5, "batch_size": 75}


def variant(task, ending, estimator, **more):
    given = {"task": task, "ending": ending, "estimator": estimator}
    given |= {"length_cost": 0.07} if ending == "variable" else {}
    given |= {"temperature": 0.8} if estimator == "gumbel" else {}
    return LewisSettings(**AWKWARD | given | more)


VARIANTS = list(
    product(["reconstruct", "discriminate"], ["fixed", "variable"], ["reinforce", "gumbel"])
)


def assert_agree(settings, objects=None, updates=3):
    objects = objects or every_object(settings)
    weights = initial_weights(settings, sum(objects.values), 1)
    urn = Urn(np.arange(len(objects)), objects.frequencies(settings))
    batches = Batches(settings, urn, 1)
    sizeable = {name: np.ones(values.shape, bool) for name, values in weights.items()}
    with (
        compiled.open_engine(settings, objects, weights) as ours,
        plain.open_engine(settings, objects, weights, 1) as theirs,
    ):
        for _ in range(updates):
            batch = batches.draw(1)
            assert ours.train(batch, lambda share: None) and theirs.train(batch, lambda share: None)
            assert ours.loss == pytest.approx(theirs.loss, rel=1e-5, abs=1e-5)
            gradients, expected = ours.gradients(), theirs.gradients()
            assert gradients.keys() == expected.keys()
            for name, values in expected.items():
                bound = 2e-5 * abs(values).max() + 1e-8
                assert abs(gradients[name] - values).max() <= bound, name
                sizeable[name] &= abs(values) > 1e-5
        # Adam divides by a gradient's size, so one that is all rounding still moves its weight.
        moved = ours.weights()
        for name, values in theirs.weights().items():
            assert abs(moved[name] - values)[sizeable[name]].max(initial=0) < 5e-6, name
        episodes = batch.objects[: ours.episodes_at_once]
        symbols, lengths, correct = ours.play(episodes)
        their_symbols, their_lengths, their_correct = theirs.play(episodes)
        said = np.arange(settings.length) < lengths[:, None]
        assert (lengths == their_lengths).all() and (correct == their_correct).all()
        assert (symbols[said] == their_symbols[said]).all()


@pytest.mark.parametrize(("task", "ending", "estimator"), VARIANTS)
def test_loss_gradients_and_weights_agree(task, ending, estimator):
    assert_agree(variant(task, ending, estimator))


@pytest.mark.parametrize(("task", "ending", "estimator"), VARIANTS)
def test_they_agree_in_shards(task, ending, estimator, monkeypatch):
    monkeypatch.setattr(compiled, "shard_size", lambda settings, features: 32)
    assert_agree(variant(task, ending, estimator))


@pytest.mark.parametrize("estimator", ["reinforce", "gumbel"])
@pytest.mark.parametrize(
    "edge",
    [
        {"length": 1},
        {"size": 1},
        {"batch_size": 1},
        {"hidden": 1, "embedding": 1},
        {"size": 32, "values": 16, "hidden": 32, "embedding": 17},
        {"attributes": 1, "values": 40, "frequencies": "zipf"},
        {"attributes": 7, "values": 2},  # Its first two linear layers are folded into one.
    ],
    ids=str,
)
def test_they_agree_at_the_edges(estimator, edge):
    assert_agree(variant("reconstruct", "variable", estimator, **edge))


@pytest.mark.parametrize(("task", "ending", "estimator"), VARIANTS)
def test_they_agree_through_blas(task, ending, estimator, monkeypatch):
    monkeypatch.setattr(layout, "_MOST_SMALL_WEIGHTS", 0)
    assert_agree(variant(task, ending, estimator))


def test_they_agree_at_the_defaults():
    assert_agree(LewisSettings())


def test_they_agree_with_more_distractors_than_a_vector_holds():
    assert_agree(variant("discriminate", "fixed", "reinforce", distractors=20))


def test_they_agree_on_attributes_of_unequal_size():
    meanings = np.array(list(product(range(3), range(19), range(1), range(2))))
    assert_agree(variant("reconstruct", "fixed", "reinforce"), Objects(meanings, list("abcd")))
