"""Reconstruction: the sender sees a number between −1 and 1, and the receiver says it back."""

import math

from lexcli.core.arrays import Bits, Floats, Singles
from lexcli.core.generator import uniform
from lexcli.models.train.game import LOST, WON, Game, Interface

TOLERANCE = 0.25  # An answer this close counts as a success. The reward does not use it.


def reset(state: Floats, observation: Singles, generator: Bits) -> None:
    sign = 1 if uniform(generator) < 0.5 else -1
    observation[0] = sign * math.sqrt(uniform(generator))


def step(
    state: Floats, observation: Singles, action: Singles, generator: Bits
) -> tuple[float, int]:
    error = abs(float(action[0]) - float(observation[0]))
    return -error, WON if error <= TOLERANCE else LOST


def game() -> Game:
    return Game(Interface(sees=1, actions=1), reset, step)
