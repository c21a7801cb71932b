import numpy as np
import pytest

from lexcli.models.filex.simulation import Runs, simulate
from lexcli.studies.predict.expectation import expected_entropy


class Planted:
    """Runs of FiLex itself, passed off as training under a known mapping."""

    @staticmethod
    def settings(count, seed):
        rng = np.random.default_rng(seed)
        rate = np.exp(rng.uniform(np.log(3e-4), np.log(0.02), count))
        buffer, size = 2 ** rng.integers(6, 12, count), 2 ** rng.integers(3, 8, count)
        steps = 2048 * rng.integers(5, 50, count)
        return {"learning_rate": rate, "buffer_size": buffer, "size": size, "steps": steps}

    @staticmethod
    def mapped(learning_rate, buffer_size, size, steps):
        return 0.01 / learning_rate, 1 + buffer_size // 32, size, 1 + steps // buffer_size

    def mean(self, settings):
        return expected_entropy(*self.mapped(**settings))

    def run(self, settings, seed):
        seeds = 10**6 * seed + np.arange(np.broadcast(*settings.values()).size)
        entropies = simulate(Runs.of(*self.mapped(**settings), seeds)).entropy
        columns = np.broadcast_arrays(*settings.values(), entropies)
        return {n: c.tolist() for n, c in zip([*settings, "entropy"], columns, strict=True)}

    def runs(self, count, seed=1):
        return self.run(self.settings(count, seed), seed)


@pytest.fixture(scope="session")
def planted():
    return Planted()
