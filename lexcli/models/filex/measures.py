"""What is measured on a lexicon, and the one expectation that is known in closed form."""

import math

import numpy as np

from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel, step

_FACTORS_MULTIPLIED = 256


@step
def entropy_and_diversity(counts: Integers, starting: float, draws: int) -> tuple[float, float]:
    """The entropy in bits and 1 − Σp² of the weights `counts + starting`."""
    size = len(counts)
    if draws == 0:
        return math.log2(size), 1 - 1 / size
    total = draws + starting * size
    nats, diversity, unused = 0.0, 0.0, size
    for count in counts:
        if count:
            unused -= 1
            share = (count + starting) / total
            # Taken from the counts, 1 − p stays precise when one word has nearly everything.
            others = (draws - count + starting * (size - 1)) / total
            nats -= share * (math.log(share) if share < 0.99 else math.log1p(-others))
            diversity += share * others
    share = starting / total
    nats -= unused * share * math.log(share)
    diversity += unused * share * (1 - share)
    return min(nats / math.log(2), math.log2(size)), diversity


@kernel
def expected_diversity(
    alpha: Floats, beta: Integers, size: Integers, iterations: Integers
) -> Floats:
    """E[1 − Σp²] = (1 − 1/S) · Π (1 − 1/(β(α + n)²)) over n = 1 … N, for each run."""
    expected = np.empty(len(alpha))
    for run in range(len(alpha)):
        expected[run] = (1 - 1 / size[run]) * _survival(alpha[run], beta[run], iterations[run])
    return expected


@step
def _survival(alpha: float, beta: int, iterations: int) -> float:
    product = 1.0
    for n in range(1, min(iterations, _FACTORS_MULTIPLIED) + 1):
        # Expanded so that β = n = 1 with a tiny α does not cancel.
        product *= (n * n - 1 / beta + alpha * (2 * n + alpha)) / (alpha + n) ** 2
    if iterations > _FACTORS_MULTIPLIED:
        later = _log_tail(alpha + _FACTORS_MULTIPLIED, beta) - _log_tail(alpha + iterations, beta)
        product *= math.exp(later)
    return product


@step
def _log_tail(mass: float, beta: int) -> float:
    """Σ ln(1 − 1/(βx²)) over x = mass + 1, mass + 2, …, by Euler-Maclaurin. The error is 1e-13."""
    inverse = 1 / (mass + 0.5)
    return -(inverse + inverse**3 * (1 / (6 * beta) - 1 / 12)) / beta
