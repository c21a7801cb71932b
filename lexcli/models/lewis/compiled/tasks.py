"""What the receiver must do with its state: the loss of each answer, and its gradient."""

from typing import NamedTuple

from lexcli.core.arrays import Booleans, Floats, Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.models.lewis.compiled.layers import (
    NORMALISER,
    PEAK,
    Layer,
    Tensor,
    add_to,
    linear,
    linear_backward,
    refresh,
    rows_of,
    see,
    see_backward,
    softmax,
    zero,
)
from lexcli.simd.functions import tanh
from lexcli.simd.lanes import LANES, broadcast, load, store
from lexcli.simd.matrices import dot


class Answers(NamedTuple):
    """By turn and episode. Only soft messages of variable length are answered more than once."""

    nodes: Integers
    """The receiver's state that answers."""
    weights: Floats
    """What the answer's loss counts for."""
    losses: Floats
    correct: Booleans


class Reconstruction(NamedTuple):
    bounds: Integers
    """Where each attribute's logits start, and the last one's end."""
    logits: Tensor
    """By the receiver's node."""
    weights: Floats
    """Of all the answers that each node gives."""


class Discrimination(NamedTuple):
    shown: Integers
    """The distinct objects among the batch's candidates."""
    places: Integers
    """Each object's place in `shown`, which counts only if `shown` agrees."""
    keys: Tensor
    """tanh(linear(object)) for each object shown."""
    scores: Tensor
    """By episode and candidate."""


class Task(NamedTuple):
    discriminates: bool
    features: Integers
    """Where each object's one-hot vector has its ones."""
    head: Layer
    scales: Singles
    reconstruction: Reconstruction
    discrimination: Discrimination


@routine
def _reconstruct(
    task: Task, states: Tensor, objects: Integers, answers: Answers, first: int, stop: int
) -> None:
    (bounds, logits, weights), scales = task.reconstruction, task.scales
    attributes = len(bounds) - 1
    share = 1 / attributes
    linear(rows_of(logits, first, stop), rows_of(states, first, stop), task.head, True)
    for node in range(first, stop):
        weights[node] = 0
    for turn in range(len(answers.nodes)):
        for episode in range(len(objects)):
            weights[answers.nodes[turn, episode]] += answers.weights[turn, episode] * share
            answers.losses[turn, episode], answers.correct[turn, episode] = 0, True
    # The gradient of a cross-entropy is the softmax less the one-hot target.
    for attribute in range(attributes):
        low, high = bounds[attribute], bounds[attribute + 1]
        softmax(logits.gradient[first:], logits.value[first:stop], low, high, scales[first:])
        for node in range(first, stop):
            for column in range(low, high, LANES):
                weighted = load(logits.gradient, node, column) * weights[node]
                store(logits.gradient, node, column, weighted)
        for turn in range(len(answers.nodes)):
            for episode in range(len(objects)):
                node = answers.nodes[turn, episode]
                target = task.features[objects[episode, 0], attribute]
                logit = logits.value[node, target]
                logits.gradient[node, target] -= answers.weights[turn, episode] * share
                answers.losses[turn, episode] += (scales[node, NORMALISER] - logit) * share
                answers.correct[turn, episode] &= logit >= scales[node, PEAK]
    refresh(task.head)
    linear_backward(rows_of(logits, first, stop), rows_of(states, first, stop), task.head, True)


@inlined
def _list_candidates(shown: Integers, places: Integers, objects: Integers) -> int:
    count = 0
    for episode in range(len(objects)):
        for choice in range(objects.shape[1]):
            candidate = objects[episode, choice]
            if places[candidate] >= count or shown[places[candidate]] != candidate:
                shown[count], places[candidate] = candidate, count
                count += 1
    return count


@routine
def _discriminate(task: Task, states: Tensor, objects: Integers, answers: Answers) -> None:
    shown, places, all_keys, scores = task.discrimination
    keys = rows_of(all_keys, 0, _list_candidates(shown, places, objects))
    choices, width = objects.shape[1], keys.value.shape[1]
    see(keys.value, shown, task.features, task.head)
    for place in range(0, keys.value.size, LANES):
        store(keys.value, 0, place, tanh(load(keys.value, 0, place)))
    zero(keys.gradient, len(keys.value))
    for turn in range(len(answers.nodes)):
        for episode in range(len(objects)):
            node, correct = answers.nodes[turn, episode], True
            for choice in range(choices):
                key = places[objects[episode, choice]]
                scores.value[episode, choice] = dot(keys.value, key, states.value, node, width)
                correct &= (choice == 0) | (
                    scores.value[episode, choice] < scores.value[episode, 0]
                )
            answers.correct[turn, episode] = correct
        softmax(scores.gradient, scores.value[: len(objects)], 0, choices, task.scales)
        for episode in range(len(objects)):
            node, weight = answers.nodes[turn, episode], answers.weights[turn, episode]
            loss = task.scales[episode, NORMALISER] - scores.value[episode, 0]
            answers.losses[turn, episode] = loss
            scores.gradient[episode, 0] -= 1
            for choice in range(choices):
                key = places[objects[episode, choice]]
                d_score = broadcast(weight * scores.gradient[episode, choice])
                for unit in range(0, width, LANES):
                    add_to(states.gradient, node, unit, d_score * load(keys.value, key, unit))
                    add_to(keys.gradient, key, unit, d_score * load(states.value, node, unit))
    for place in range(0, keys.value.size, LANES):
        squashed = load(keys.value, 0, place)
        store(keys.gradient, 0, place, load(keys.gradient, 0, place) * (1.0 - squashed * squashed))
    see_backward(keys.gradient, shown, task.features, task.head)


@inlined
def score(
    task: Task, states: Tensor, objects: Integers, answers: Answers, first: int, stop: int
) -> None:
    """Mark the answers, whose nodes are `first` up to `stop`, and add their weighted gradients.

    `objects` has a row for each episode: the target, and then its distractors.
    """
    if task.discriminates:
        _discriminate(task, states, objects, answers)
    else:
        _reconstruct(task, states, objects, answers, first, stop)
