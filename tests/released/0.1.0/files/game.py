"""Say which of two lamps is lit."""

import gymnasium
import numpy as np


class Lamps(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(0, 1, (2,))
    action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.lit = int(self.np_random.integers(2))
        return np.eye(2, dtype=np.float32)[self.lit], {}

    def step(self, action):
        won = bool(action == self.lit)
        return np.zeros(2, np.float32), float(won), True, False, {"is_success": won}


gymnasium.register("Lamps-v0", Lamps)
