"""A built-in game's episodes, many played at once."""

from collections.abc import Callable

import numpy as np

from lexcli.core.arrays import Bits, Floats, Integers, Singles
from lexcli.core.kernels import kernel
from lexcli.models.train.game import built_in
from lexcli.models.train.settings import TrainSettings


@kernel(allocates=False)
def _reset_each(
    reset: Callable[[Floats, Singles, Bits], None],
    states: Floats,
    observations: Singles,
    generator: Bits,
) -> None:
    for episode in range(len(states)):
        reset(states[episode], observations[episode], generator)


@kernel(allocates=False)
def _step_each(
    step: Callable[[Floats, Singles, Singles], tuple[float, int]],
    states: Floats,
    observations: Singles,
    episodes: Integers,
    actions: Singles,
    rewards: Floats,
    standings: Integers,
) -> None:
    for row, episode in enumerate(episodes):
        rewards[row], standings[row] = step(states[episode], observations[episode], actions[row])


class GameWorlds:
    """Episodes of a built-in game, side by side."""

    capacity = 4096

    def __init__(self, settings: TrainSettings, seed: int) -> None:
        self._game = built_in(settings.game)
        self._state = np.array(self._game.state(settings), np.float64)
        self._generator = np.array([seed], np.uint64)

    def reset(self, count: int) -> None:
        self._states = np.tile(self._state, (count, 1))
        self.observations = np.zeros((count, self._game.interface.observed), np.float32)
        _reset_each(self._game.reset, self._states, self.observations, self._generator)

    def step(self, episodes: Integers, actions: Singles) -> tuple[Floats, Integers]:
        if not self._game.interface.discrete:
            actions = actions.clip(-1, 1)
        results = np.empty(len(episodes)), np.empty(len(episodes), np.int64)
        rule = self._game.step
        _step_each(rule, self._states, self.observations, episodes, actions, *results)
        return results
