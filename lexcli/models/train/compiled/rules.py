"""A built-in game's kernels as function pointers, and many episodes of it played at once."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from lexcli.core.arrays import Bits, Floats, Integers, Singles
from lexcli.core.kernels import kernel
from lexcli.models.train.game import Game, built_in
from lexcli.models.train.settings import TrainSettings


@cache
def pointers(game: Game) -> tuple[Any, Any]:
    """`reset` and `step`, typed by signature alone: as they are, they defeat numba's cache."""

    def pointer(rule: Any) -> Any:
        (compiled,) = rule.overloads.values()
        address = types.CompileResultWAP(compiled)
        address._numba_type_ = types.FunctionType(compiled.signature)  # Or each call works it out.
        return address

    return pointer(game.reset), pointer(game.step)


@kernel(_nrt=False)
def _reset_each(
    reset: Callable[[Floats, Singles, Bits], None],
    states: Floats,
    observations: Singles,
    generator: Bits,
) -> None:
    for episode in range(len(states)):
        reset(states[episode], observations[episode], generator)


@kernel(_nrt=False)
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
        _reset_each(pointers(self._game)[0], self._states, self.observations, self._generator)

    def step(self, episodes: Integers, actions: Singles) -> tuple[Floats, Integers]:
        if not self._game.interface.discrete:
            actions = actions.clip(-1, 1)
        results = np.empty(len(episodes)), np.empty(len(episodes), np.int64)
        rule = pointers(self._game)[1]
        _step_each(rule, self._states, self.observations, episodes, actions, *results)
        return results
