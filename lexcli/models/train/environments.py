"""The built-in games as Gymnasium environments."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from lexcli.core.arrays import Singles
from lexcli.models.train.game import PLAYING, WON, built_in
from lexcli.models.train.settings import TrainSettings

_BOUND = 1e4  # No observation comes near it, and Gymnasium's checker wants a finite one.


class GameEnvironment(gymnasium.Env[Singles, Any]):
    """Takes the keywords of `TrainSettings`. A time-out terminates, so no value is bootstrapped."""

    def __init__(self, **given: Any) -> None:
        settings = TrainSettings.of(given)
        self._game = built_in(settings.game)
        interface = self._game.interface
        self.observation_space = Box(-_BOUND, _BOUND, (interface.observed,))
        self.action_space = (
            Discrete(interface.actions) if interface.discrete else Box(-1, 1, (interface.actions,))
        )
        self._state = np.array(self._game.state(settings), np.float64)
        self._observation = np.zeros(interface.observed, np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        super().reset(seed=seed)
        generator = np.array([self.np_random.bit_generator.random_raw()], np.uint64)
        self._game.reset(self._state, self._observation, generator)
        return self._observation.copy(), {}

    def step(self, action: Any) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        discrete, action = self._game.interface.discrete, np.array(action, np.float32)
        action = action.reshape(1) if discrete else action.reshape(self._game.interface.actions)
        reward, standing = self._game.step(
            self._state, self._observation, action if discrete else action.clip(-1, 1)
        )
        ended = standing != PLAYING
        info = {"is_success": standing == WON} if ended else {}
        return self._observation.copy(), reward, ended, False, info
