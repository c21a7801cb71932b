"""The receiver's distribution over actions: normal, or categorical in each part."""

import math

import numpy as np

from lexcli.core.arrays import Bits, Singles
from lexcli.core.generator import normal, uniform
from lexcli.core.kernels import inlined
from lexcli.models.train.compiled.layout import Gradients, Network

_LOG_ROOT_TWO_PI = np.float32(0.5 * math.log(2 * math.pi))
_HALF = np.float32(0.5)


@inlined
def sample(network: Network, actions: Singles, step: int, generator: Bits) -> None:
    """Draw actions[step] from the first row's policy."""
    policy = network.policy
    for part in range(actions.shape[1]):
        if network.discrete:
            choice = start = network.offsets[part]
            left = uniform(generator) - math.exp(policy[0, choice])
            while left >= 0 and choice < network.offsets[part + 1] - 1:
                choice += 1
                left -= math.exp(policy[0, choice])
            actions[step, part] = choice - start
        else:
            actions[step, part] = policy[0, part] + network.std[0, part] * normal(generator)


@inlined
def log_probability(network: Network, row: int, actions: Singles, step: int) -> np.float32:
    """The log-probability of actions[step] under one row's policy."""
    result = np.float32(0)
    for part in range(actions.shape[1]):
        if network.discrete:
            result += network.policy[row, network.offsets[part] + int(actions[step, part])]
        else:
            score = (actions[step, part] - network.policy[row, part]) / network.std[0, part]
            result -= _HALF * score * score + network.weights.log_std[0, part] + _LOG_ROOT_TWO_PI
    return result


@inlined
def policy_backward(
    network: Network,
    gradients: Gradients,
    row: int,
    actions: Singles,
    step: int,
    d_log_probability: np.float32,
    d_entropy: np.float32,
) -> np.float32:
    """Carry the loss's gradient back from log-probability and entropy. Returns the entropy."""
    policy, d_policy, total_entropy = network.policy, gradients.policy, np.float32(0)
    for part in range(actions.shape[1]):
        if network.discrete:
            start, end, entropy = network.offsets[part], network.offsets[part + 1], np.float32(0)
            for choice in range(start, end):
                d_policy[row, choice] = probability = np.exp(policy[row, choice])
                entropy -= probability * policy[row, choice]
            for choice in range(start, end):
                excess = policy[row, choice] + entropy
                d_policy[row, choice] *= -d_log_probability - d_entropy * excess
            d_policy[row, start + int(actions[step, part])] += d_log_probability
        else:
            std = network.std[0, part]
            score = (actions[step, part] - policy[row, part]) / std
            d_policy[row, part] = d_log_probability * score / std
            d_log_std = d_log_probability * score * score - d_log_probability + d_entropy
            gradients.weights.log_std[0, part] += d_log_std
            entropy = network.weights.log_std[0, part] + _HALF + _LOG_ROOT_TWO_PI
        total_entropy += entropy
    return total_entropy
