"""What the receiver must do with its state: the loss of each answer, and its gradient."""

from typing import NamedTuple

from lexcli.core.arrays import Booleans, Floats, Integers, Singles
from lexcli.core.kernels import inlined, routine
from lexcli.models.lewis.compiled.layers import (
    Layer,
    Tensor,
    add_to,
    linear,
    linear_backward,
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
    """Like the arrays below, by the receiver's node."""
    weights: Floats
    peaks: Floats
    normalisers: Floats


class Discrimination(NamedTuple):
    shown: Integers
    """The distinct objects among the batch's candidates."""
    places: Integers
    """Each object's place in `shown`, which counts only if `shown` agrees."""
    keys: Tensor
    """tanh(linear(object)) for each object shown."""
    scores: Singles


class Task(NamedTuple):
    discriminates: bool
    features: Integers
    """Where each object's one-hot vector has its ones."""
    head: Layer
    reconstruction: Reconstruction
    discrimination: Discrimination


@routine
def _reconstruct(
    task: Task, states: Tensor, objects: Integers, answers: Answers, first: int, stop: int
) -> None:
    bounds, logits, weights, peaks, normalisers = task.reconstruction
    attributes = len(bounds) - 1
    linear(rows_of(logits, first, stop), rows_of(states, first, stop), task.head, True)
    for node in range(first, stop):
        weights[node] = 0
    for turn in range(len(answers.nodes)):
        for episode in range(len(objects)):
            weights[answers.nodes[turn, episode]] += answers.weights[turn, episode]
    # The gradient of a cross-entropy is the softmax less the one-hot target.
    for attribute in range(attributes):
        low, high = bounds[attribute], bounds[attribute + 1]
        for node in range(first, stop):
            peaks[node, attribute], normalisers[node, attribute] = softmax(
                logits.gradient, logits.value, node, low, high, weights[node] / attributes
            )
    for turn in range(len(answers.nodes)):
        for episode in range(len(objects)):
            node, loss, correct = answers.nodes[turn, episode], 0.0, True
            for attribute in range(attributes):
                target = task.features[objects[episode, 0], attribute]
                logits.gradient[node, target] -= answers.weights[turn, episode] / attributes
                loss += normalisers[node, attribute] - logits.value[node, target]
                correct &= logits.value[node, target] >= peaks[node, attribute]
            answers.losses[turn, episode] = loss / attributes
            answers.correct[turn, episode] = correct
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
            node, weight = answers.nodes[turn, episode], answers.weights[turn, episode]
            correct = True
            for choice in range(choices):
                key = places[objects[episode, choice]]
                scores[0, choice] = dot(keys.value, key, states.value, node, width)
                correct &= choice == 0 or scores[0, choice] < scores[0, 0]
            target_score = scores[0, 0]
            _, normaliser = softmax(scores, scores, 0, 0, choices, weight)
            answers.losses[turn, episode] = normaliser - target_score
            answers.correct[turn, episode] = correct
            scores[0, 0] -= weight
            for choice in range(choices):
                key, d_score = places[objects[episode, choice]], broadcast(scores[0, choice])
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
