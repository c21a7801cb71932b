"""The receiver's distribution over actions: normal with a learnt spread, or categorical."""

import math

import numpy as np

from lexcli.core.arrays import Bits, Singles
from lexcli.core.generator import normal, uniform
from lexcli.core.kernels import inlined
from lexcli.models.train.compiled.layout import Backward, Network

_LOG_ROOT_TWO_PI = np.float32(0.5 * math.log(2 * math.pi))
_HALF = np.float32(0.5)


@inlined
def sample(network: Network, actions: Singles, step: int, generator: Bits) -> None:
    """Draw actions[step] from the first row's policy."""
    policy = network.policy
    if network.discrete:
        choice, left = 0, uniform(generator) - math.exp(policy[0, 0])
        while left >= 0 and choice < policy.shape[1] - 1:
            choice += 1
            left -= math.exp(policy[0, choice])
        actions[step, 0] = choice
    else:
        for part in range(policy.shape[1]):
            actions[step, part] = policy[0, part] + network.deviation[0, part] * normal(generator)


@inlined
def log_probability(network: Network, row: int, actions: Singles, step: int) -> np.float32:
    """The log-probability of actions[step] under one row's policy."""
    result = np.float32(0)
    if network.discrete:
        result = network.policy[row, int(actions[step, 0])]
    else:
        for part in range(network.policy.shape[1]):
            score = (actions[step, part] - network.policy[row, part]) / network.deviation[0, part]
            result -= _HALF * score * score + network.weights.log_std[0, part] + _LOG_ROOT_TWO_PI
    return result


@inlined
def policy_backward(
    network: Network,
    slopes: Backward,
    row: int,
    actions: Singles,
    step: int,
    slope: np.float32,
    entropy_slope: np.float32,
) -> np.float32:
    """Carry back the loss's slopes against log-probability and entropy. Returns the entropy."""
    policy, entropy = network.policy, np.float32(0)
    if network.discrete:
        for choice in range(policy.shape[1]):
            slopes.policy[row, choice] = probability = np.exp(policy[row, choice])
            entropy -= probability * policy[row, choice]
        for choice in range(policy.shape[1]):
            slopes.policy[row, choice] *= -slope - entropy_slope * (policy[row, choice] + entropy)
        slopes.policy[row, int(actions[step, 0])] += slope
    else:
        for part in range(policy.shape[1]):
            deviation = network.deviation[0, part]
            score = (actions[step, part] - policy[row, part]) / deviation
            slopes.policy[row, part] = slope * score / deviation
            slopes.gradient.log_std[0, part] += slope * score * score - slope + entropy_slope
            entropy += network.weights.log_std[0, part] + _HALF + _LOG_ROOT_TWO_PI
    return entropy
