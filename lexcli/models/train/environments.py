"""Any game as a Gymnasium environment, with the vectors that the agents see and give."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete

from lexcli.core.arrays import Singles
from lexcli.models.train.arena import Arena, CompiledRules
from lexcli.models.train.compiled.worlds import NotFinite
from lexcli.models.train.game import LOST, PLAYING, TRUNCATED, WON
from lexcli.models.train.settings import TrainSettings

_BOUND = 1e4  # No built-in observation comes near it, and Gymnasium's checker wants a finite one.


class GameEnvironment(gymnasium.Env[Singles, Any]):
    """Plays the first copy in an arena, or else the game that the keywords of `train` describe."""

    def __init__(self, arena: Arena | None = None, **given: Any) -> None:
        if arena is None:
            settings = TrainSettings.of(given)
            arena = Arena(CompiledRules(settings.game, settings.game_keywords).game, 1)
        self._game, worlds = arena.game, arena.worlds
        self._state, self._observation, self._action = (rows[0] for rows in worlds[:3])
        self._bounds, choices = (worlds.low, worlds.high), self._game.interface.choices
        self.observation_space = Box(-_BOUND, _BOUND, self._observation.shape)
        if choices:
            self.action_space = MultiDiscrete([*choices]) if choices[1:] else Discrete(choices[0])
        else:
            self.action_space = Box(*self._bounds)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        super().reset(seed=seed)
        self._generator = np.array([self.np_random.bit_generator.random_raw()], np.uint64)
        self._game.reset(self._state, self._observation, self._generator)
        return self._observe(0), {}

    def step(self, action: Any) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        self._action[:] = np.reshape(action, self._action.shape).clip(*self._bounds)
        reward, outcome = self._game.step(
            self._state, self._observation, self._action, self._generator
        )
        truncated, verdict = bool(outcome & TRUNCATED), outcome & ~TRUNCATED
        info = {"is_success": verdict == WON} if verdict in (WON, LOST) else {}
        return self._observe(reward), reward, outcome != PLAYING and not truncated, truncated, info

    def _observe(self, reward: float) -> Singles:
        if not np.isfinite(self._observation.sum(dtype=float) + reward):
            raise NotFinite
        seen: Singles = self._observation.copy()
        return seen
