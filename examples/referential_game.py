"""A referential game: the sender sees an object, and the receiver must pick it from a line-up.

lexcli train --env examples/referential_game.py:Referential-v0 --env-arg skew=0,1,2
Running this file sweeps it briefly from Python.
"""

import gymnasium
import numpy as np
from gymnasium.spaces import Dict, Discrete, MultiDiscrete


class Referential(gymnasium.Env):
    """Object k is the target in proportion to 1 / k ** skew, so 1 is Zipf's law."""

    def __init__(self, objects=8, candidates=3, skew=0):
        line_up = MultiDiscrete([objects] * candidates)
        self.observation_space = Dict(sender=Discrete(objects), receiver=line_up)
        self.action_space = Discrete(candidates)
        weights = np.arange(1.0, objects + 1) ** -skew
        self.cumulative = weights.cumsum() / weights.sum()

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        target = self.cumulative.searchsorted(self.np_random.random())
        others = self.np_random.permutation(len(self.cumulative))
        line_up = others[others != target][: self.action_space.n - 1].tolist()
        self.answer = int(self.np_random.integers(self.action_space.n))
        line_up.insert(self.answer, target)
        self.seen = {"sender": target, "receiver": np.array(line_up)}
        return self.seen, {"meaning": {"object": target}}

    def step(self, action):
        right = bool(action == self.answer)
        return self.seen, float(right), True, False, {"is_success": right}


gymnasium.register("Referential-v0", Referential)

if __name__ == "__main__":
    import lexcli

    brief = {"steps": 2000, "episodes": 300, "seed": 1, "jobs": 1}
    for row in lexcli.sweep("train", env=Referential, env_arg={"skew": [0, 2]}, **brief):
        print(f"skew {row['env_skew']}: {row['entropy']:.2f} bits, {row['success_rate']:.0%} right")
