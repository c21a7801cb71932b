"""A game of your own: the sender feels a room's temperature, and the receiver works the heater.

Train on it with: lexcli train --env examples/thermostat_game.py:Thermostat-v0
Running this file trains on it briefly from Python.
"""

import gymnasium
import numpy as np

COMFORTABLE = 0.1


class Thermostat(gymnasium.Env):
    observation_space = gymnasium.spaces.Box(-1, 1, (1,))  # How far from the right temperature.
    action_space = gymnasium.spaces.Discrete(4)
    changes = (-0.3, -0.1, 0.1, 0.3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.error = self.np_random.uniform(-1, 1)
        return np.array([self.error], np.float32), {}

    def step(self, action):
        self.error = float(np.clip(self.error + self.changes[action], -1, 1))
        settled = abs(self.error) < COMFORTABLE
        info = {"is_success": settled}  # This gives lexcli its success rate.
        return np.array([self.error], np.float32), -abs(self.error), settled, False, info


gymnasium.register("Thermostat-v0", Thermostat, max_episode_steps=20)

if __name__ == "__main__":
    import lexcli

    run = lexcli.train(env="Thermostat-v0", steps=1000, size=8, seed=1)
    print(f"entropy {run.entropy:.2f} bits, success {run.success_rate:.0%}")
