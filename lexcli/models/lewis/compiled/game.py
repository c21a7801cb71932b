"""One pass over a batch, from the objects to the gradient, and the update that follows it."""

import math
from typing import NamedTuple

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.kernels import kernel
from lexcli.models.lewis.compiled.gru import (
    Gru,
    embed_soft_backward,
    embed_symbols,
    embed_symbols_backward,
    step_backward,
    zero_gradients,
)
from lexcli.models.lewis.compiled.gumbel import (
    ending_backward,
    listen_softly,
    speak_softly,
    speak_softly_backward,
)
from lexcli.models.lewis.compiled.layers import Tensor, biases_backward, set_to_biases, zero
from lexcli.models.lewis.compiled.reinforce import (
    COST,
    LOSS,
    OBJECTIVE,
    Messages,
    listen,
    reinforce,
    speak,
)
from lexcli.models.lewis.compiled.sender import Rules, Sender, look, look_backward
from lexcli.models.lewis.compiled.tasks import Answers, Task, score
from lexcli.simd.adam import adam_step

EVALUATE, DIFFERENTIATE, UPDATE = 0, 1, 2
"""How far `play` goes with each batch."""

_EPSILON = 1e-8  # PyTorch's default for Adam.


class Game(NamedTuple):
    """The weights, and room to play some episodes. Each thread has its own, on the same weights."""

    rules: Rules
    sender: Sender
    receiver: Gru
    """Its one root is node 0, whose state is zero and so needs no product."""
    task: Task
    messages: Messages
    soft_symbols: Tensor
    answers: Answers
    gradient: Singles
    """That of every layer, in one row."""
    means: Floats


class Learner(NamedTuple):
    weights: Singles
    moments: Singles
    learning_rate: float
    baselines: Floats
    updates: Integers
    """One number: the updates made."""


@kernel(allocates=False)
def update(learner: Learner, gradient: Singles, means: Floats) -> bool:
    """Take a step of Adam. Returns False, with no step, once training has diverged."""
    count, rate = learner.updates[0] + 1, learner.learning_rate
    if not math.isfinite(means[OBJECTIVE]) or not adam_step(
        learner.weights, gradient, learner.moments, count, rate, _EPSILON, math.inf
    ):
        return False
    learner.updates[0] = count
    for kind in (LOSS, COST):
        learner.baselines[kind] += (means[kind] - learner.baselines[kind]) / count
    return True


@kernel(allocates=False)
def play(
    game: Game, learner: Learner, all_objects: Integers, all_noise: Singles, episodes: int, aim: int
) -> bool:
    """Play batches of `episodes` rows each, one after another. Returns False on divergence."""
    rules, sender, receiver, task, messages, symbols, answers, gradient, means = game
    soft, deepest = rules.soft and aim != EVALUATE, rules.length + 1
    if not soft:
        answers = Answers(
            answers.nodes[:1], answers.weights[:1], answers.losses[:1], answers.correct[:1]
        )
        for episode in range(episodes):
            answers.weights[0, episode] = 1 / rules.batch_size
    for first in range(0, len(all_objects), episodes):
        objects, noise = all_objects[first : first + episodes], all_noise[first : first + episodes]
        look(sender, task.features, objects)
        embed_symbols(receiver)
        set_to_biases(receiver.hidden_gates.value[:1], receiver.hidden_layer)
        if soft:
            speak_softly(sender, rules, symbols, noise, messages.scales)
            listen_softly(receiver, rules, symbols, answers, episodes)
        else:
            speak(sender, rules, messages, noise, episodes, aim != EVALUATE)
            listen(receiver, rules, messages, answers.nodes[0], episodes)

        zero(gradient, 1)
        zero_gradients(receiver, deepest, rules.length * episodes if soft else 0)
        starts = receiver.tree.starts
        answering = starts[deepest + 1 - len(answers.nodes)]
        score(task, receiver.states, objects, answers, answering, starts[deepest + 1])
        if aim == EVALUATE:
            continue

        for depth in range(deepest, 0, -1):
            step_backward(receiver, depth)
        biases_backward(receiver.hidden_gates.gradient[:1], receiver.hidden_layer)
        embed_symbols_backward(receiver)
        means[LOSS] = means[COST] = means[OBJECTIVE] = 0
        if soft:
            means[OBJECTIVE] = ending_backward(rules, symbols, answers, episodes)
            embed_soft_backward(receiver, symbols, 0, rules.length * episodes)
            speak_softly_backward(sender, rules, symbols, episodes)
        else:
            losses = answers.losses[0][:episodes]
            reinforce(sender, rules, messages, losses, learner.baselines, means)
        look_backward(sender, task.features)
        if aim == UPDATE and not update(learner, gradient, means):
            return False
    return True
