"""The receiver's distribution over actions: normal, or categorical in each part."""

import math

import numpy as np

from lexcli.core.arrays import Bits
from lexcli.core.generator import normal, uniform
from lexcli.core.kernels import inlined
from lexcli.models.train.compiled.layout import Gradients, Network

_LOG_ROOT_TWO_PI = np.float32(0.5 * math.log(2 * math.pi))
_HALF = np.float32(0.5)


@inlined
def sample(network: Network, generator: Bits) -> None:
    """Draw the first step's action from its policy."""
    policy, actions = network.policy, network.actions
    for part in range(len(actions)):
        if network.discrete:
            choice = start = network.offsets[part]
            left = uniform(generator) - math.exp(policy[choice, 0])
            while left >= 0 and choice < network.offsets[part + 1] - 1:
                choice += 1
                left -= math.exp(policy[choice, 0])
            actions[part, 0] = choice - start
        else:
            actions[part, 0] = policy[part, 0] + network.std[0, part] * normal(generator)


@inlined
def find_log_probabilities(network: Network, steps: int) -> None:
    """Of each step's action, under that step's policy."""
    policy, actions, found = network.policy, network.actions, network.log_probabilities
    for step in range(steps):
        found[0, step] = 0
    for part in range(len(actions)):
        if network.discrete:
            for step in range(steps):
                found[0, step] += policy[network.offsets[part] + int(actions[part, step]), step]
        else:
            std, log_std = network.std[0, part], network.weights.log_std[0, part]
            for step in range(steps):
                score = (actions[part, step] - policy[part, step]) / std
                network.scores[part, step] = score
                found[0, step] -= _HALF * score * score + log_std + _LOG_ROOT_TWO_PI


@inlined
def _categorical_backward(
    network: Network, d: Gradients, part: int, steps: int, d_entropy: np.float32
) -> float:
    policy, start, end = network.policy, network.offsets[part], network.offsets[part + 1]
    total_entropy = 0.0
    for step in range(steps):
        entropy, d_log_probability = np.float32(0), d.log_probabilities[0, step]
        for choice in range(start, end):
            d.policy[choice, step] = probability = np.exp(policy[choice, step])
            entropy -= probability * policy[choice, step]
        for choice in range(start, end):
            excess = policy[choice, step] + entropy
            d.policy[choice, step] *= -d_log_probability - d_entropy * excess
        d.policy[start + int(network.actions[part, step]), step] += d_log_probability
        total_entropy += float(entropy)
    return total_entropy


@inlined
def _normal_backward(
    network: Network, d: Gradients, part: int, steps: int, d_entropy: np.float32
) -> float:
    std, d_log_std = network.std[0, part], d.weights.log_std[0, part]
    for step in range(steps):
        score, d_log_probability = network.scores[part, step], d.log_probabilities[0, step]
        d_log_std += d_log_probability * score * score - d_log_probability + d_entropy
    for step in range(steps):
        d.policy[part, step] = d.log_probabilities[0, step] * network.scores[part, step] / std
    d.weights.log_std[0, part] = d_log_std
    return steps * float(network.weights.log_std[0, part] + _HALF + _LOG_ROOT_TWO_PI)


@inlined
def policy_backward(network: Network, d: Gradients, steps: int, d_entropy: np.float32) -> float:
    """Carry the gradient back from log-probabilities and entropies. Returns the entropies' sum."""
    entropy = 0.0
    for part in range(len(network.actions)):
        if network.discrete:
            entropy += _categorical_backward(network, d, part, steps, d_entropy)
        else:
            entropy += _normal_backward(network, d, part, steps, d_entropy)
    return entropy
