"""Navigation: the sender sees where the receiver is, and talks it to the goal at the centre."""

import math

from lexcli.core.arrays import Bits, Floats, Singles
from lexcli.models.train.game import LOST, PLAYING, WON, Game, Interface, point_in_ring

X, Y, STEPS, WORLD_RADIUS, GOAL_RADIUS, SHAPED = range(6)
PATIENCE = 3  # An episode may last this many times the world's radius: 27 steps by default.


def reset(state: Floats, observation: Singles, generator: Bits) -> None:
    x, y = point_in_ring(state[GOAL_RADIUS], state[WORLD_RADIUS], generator)
    state[X], state[Y], state[STEPS] = x, y, 0
    observation[0], observation[1] = x / state[WORLD_RADIUS], y / state[WORLD_RADIUS]


def step(
    state: Floats, observation: Singles, action: Singles, generator: Bits
) -> tuple[float, int]:
    before = math.sqrt(state[X] ** 2 + state[Y] ** 2)
    length = max(1.0, math.sqrt(action[0] ** 2 + action[1] ** 2))
    x, y = state[X] + action[0] / length, state[Y] + action[1] / length
    state[X], state[Y], state[STEPS] = x, y, state[STEPS] + 1
    observation[0], observation[1] = x / state[WORLD_RADIUS], y / state[WORLD_RADIUS]
    after = math.sqrt(x**2 + y**2)
    reward = state[SHAPED] * (before - after)
    if after <= state[GOAL_RADIUS]:
        return reward + 1, WON
    return reward, LOST if state[STEPS] >= PATIENCE * state[WORLD_RADIUS] else PLAYING


def game(world_radius: float, goal_radius: float, reward: str) -> Game:
    state = [0, 0, 0, world_radius, goal_radius, reward == "shaped"]
    return Game(Interface(sees=2, actions=2), reset, step, state=state)
