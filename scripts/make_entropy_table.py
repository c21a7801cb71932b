"""Work out FiLex's expected entropy from its transition law, for `lexcli predict`.

The entropy of a lexicon is the mean of −log₂p over a word that is drawn from it. Seen from the end,
that word's share p is a Markov chain from 1/S. In an iteration that starts with a total weight m,

    p → (m·p + K/β) / (m + 1),

where K is Binomial(β, p), except that with probability 1/(m + 1) one of the β draws is sure to be
the word. So the table needs no sampling: it carries that chain forward on a grid of shares.
"""

import numpy as np
from scipy.interpolate import BSpline, make_interp_spline

from lexcli.studies.predict.expectation import OCTAVES, TABLE

LOG_SHARES = np.arange(-48, 0.25, 0.5)  # log₂p, down to the share of a word that is never drawn.
SPLINE = make_interp_spline(LOG_SHARES, np.eye(len(LOG_SHARES)), k=5)
QUADRATURE_POINTS = 10
STRETCHES_PER_OCTAVE = 4


def powers_of_two(axis: str) -> list[float]:
    first, last = OCTAVES[axis]
    return [2**octave for octave in range(first, last + 1)]


def binomial_quadrature(draws: int) -> tuple[np.ndarray, np.ndarray]:
    """Gauss's counts and weights for Binomial(draws, p), with a row for each share p."""
    p = 2 ** LOG_SHARES[:, None]
    k = np.arange(min(draws + 1, QUADRATURE_POINTS))
    jacobi = np.zeros((len(p), len(k), len(k)))  # The recurrence of the Krawtchouk polynomials.
    jacobi[:, k, k] = p * (draws - k) + k * (1 - p)
    jacobi[:, k[1:], k[:-1]] = np.sqrt(k[1:] * (draws - k[:-1]) * p * (1 - p))
    counts, vectors = np.linalg.eigh(jacobi)
    return counts.clip(0, draws), vectors[:, 0] ** 2


def entropies(beta: int) -> np.ndarray:
    """The expected entropy at one β, by α, S and N."""
    (free, free_weights), (others, sure_weights) = map(binomial_quadrature, (beta, beta - 1))
    gains = np.hstack([free, others + 1]) / beta

    def transition(mass: float) -> np.ndarray:
        weights = np.hstack([mass * free_weights, sure_weights]) / (mass + 1)
        reached = np.log2((mass * 2 ** LOG_SHARES[:, None] + gains) / (mass + 1))
        basis = BSpline.design_matrix(reached.clip(LOG_SHARES[0], 0).ravel(), SPLINE.t, SPLINE.k)
        basis = basis.toarray().reshape(*reached.shape, -1)
        return (weights[:, None] @ basis)[:, 0] @ SPLINE.c

    def by_size_and_iterations(alpha: float) -> np.ndarray:
        law, done, found = SPLINE(-np.log2(powers_of_two("size"))), 0, []
        for iterations in powers_of_two("iterations"):
            length = max((iterations - done) // STRETCHES_PER_OCTAVE, 1)
            for start in range(done, iterations, length):
                # A stretch's iterations differ so little that one at its middle stands for all.
                mass = np.sqrt((alpha + start) * (alpha + start + length - 1))
                law = law @ np.linalg.matrix_power(transition(mass), length)
            done = iterations
            found.append(law @ -LOG_SHARES)
        return np.transpose(found)

    return np.array([by_size_and_iterations(alpha) for alpha in powers_of_two("alpha")])


if __name__ == "__main__":
    bits = np.stack([entropies(beta) for beta in powers_of_two("beta")], axis=1)
    np.savez_compressed(TABLE, millibits=np.round(1000 * bits).astype(np.int16))
