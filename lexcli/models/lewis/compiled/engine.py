"""Drive the compiled game: many small updates in a call, or a large one in shards on every core."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import numpy as np

from lexcli.core.arrays import Booleans, Integers
from lexcli.models.lewis.batches import Batch
from lexcli.models.lewis.compiled.game import (
    DIFFERENTIATE,
    EVALUATE,
    UPDATE,
    Game,
    Learner,
    play,
    update,
)
from lexcli.models.lewis.compiled.layout import Parameters, new_game
from lexcli.models.lewis.compiled.reinforce import COST, OBJECTIVE
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.weights import Weights
from lexcli.simd.matrices import matrix
from lexcli.simd.threads import single_threaded

# In floating-point operations, of which a core does some 10¹¹ a second.
_SLICE = 5e9
_LEAST_SHARD, _MOST_SHARD = 7e8, 5e10


def shard_size(settings: LewisSettings, features: int) -> int:
    """The episodes whose gradient is worked out together.

    It fixes the order of the sums, so it follows from the settings and never from the cores. Small
    shards share fewer prefixes, and read all the weights for fewer rows.
    """
    work = settings.operations(features)
    wanted = max(_LEAST_SHARD / work, settings.hidden**2 / 200, 128)
    shards = max(1, settings.batch_size / wanted)
    shards = max(2 ** int(np.log2(shards)), int(settings.batch_size * work / _MOST_SHARD))
    return -(-settings.batch_size // shards)


class CompiledEngine:
    def __init__(
        self,
        settings: LewisSettings,
        objects: Objects,
        weights: Weights,
        cores: int,
        pool: Executor,
    ) -> None:
        features, self._batch_size = sum(objects.values), settings.batch_size
        work = settings.operations(features)
        self._shard, self._pool = shard_size(settings, features), pool
        self._weights = Parameters(settings, features)
        self._weights.write(weights)
        flat, self.uses_blas = self._weights.flat, bool(self._weights.large)
        self.updates_at_once = 1 + int(_SLICE / (work * self._batch_size + 200 * flat.size))
        self.episodes_at_once = max(self._shard, min(256, 1 + int(_SLICE / work)))
        self._learner = Learner(
            flat,
            moments=matrix(2, flat.size),
            learning_rate=settings.learning_rate,
            baselines=np.zeros(COST + 1),
            updates=np.zeros(1, np.int64),
        )
        shards = -(-self._batch_size // self._shard)
        gradients = [Parameters(settings, features) for _ in range(min(cores, shards))]
        self._games = [
            new_game(settings, objects, self._weights, gradient, self.episodes_at_once)
            for gradient in gradients
        ]
        self._gradient, self._means = gradients[0], self._games[0].means
        if shards > 1:
            self._gradient, self._means = Parameters(settings, features), self._means.copy()

    @property
    def updates(self) -> int:
        return int(self._learner.updates[0])

    @property
    def loss(self) -> float:
        return float(self._means[OBJECTIVE])

    def train(self, batches: Batch, report: Callable[[float], None]) -> bool:
        if self._shard == self._batch_size:
            return play(self._games[0], self._learner, *batches, self._batch_size, UPDATE)
        firsts = range(0, len(batches.objects), self._batch_size)
        return all(self._update(batches.rows(first, self._batch_size), report) for first in firsts)

    def _update(self, batch: Batch, report: Callable[[float], None]) -> bool:
        def differentiate(game: Game, shard: Batch) -> Game:
            play(game, self._learner, *shard, len(shard.objects), DIFFERENTIATE)
            return game

        gradient, means, cores = self._gradient.flat, self._means, len(self._games)
        gradient[:], means[:] = 0, 0
        shards = [batch.rows(first, self._shard) for first in range(0, len(batch[0]), self._shard)]
        each = self._pool.map if cores > 1 else map
        for first in range(0, len(shards), cores):
            for game in each(differentiate, self._games, shards[first : first + cores]):
                with np.errstate(all="ignore"):  # `update` notices divergence.
                    gradient += game.gradient
                    means += game.means
            report(min(first + cores, len(shards)) / len(shards))
        return update(self._learner, gradient, means)

    def play(self, objects: Integers) -> tuple[Integers, Integers, Booleans]:
        game, episodes = self._games[0], len(objects)
        play(game, self._learner, objects, matrix(episodes, 1), episodes, EVALUATE)
        symbols, lengths = game.messages.symbols[:episodes], game.messages.lengths[:episodes]
        return symbols.copy(), lengths.copy(), game.answers.correct[0, :episodes].copy()

    def weights(self) -> Weights:
        return self._weights.read()

    def gradients(self) -> Weights:
        return self._gradient.read()


@contextmanager
def open_engine(
    settings: LewisSettings, objects: Objects, weights: Weights, cores: int = 1
) -> Iterator[CompiledEngine]:
    with ThreadPoolExecutor(cores) as pool:
        engine = CompiledEngine(settings, objects, weights, cores, pool)
        with single_threaded() if engine.uses_blas else nullcontext():  # It imports SciPy.
            yield engine
