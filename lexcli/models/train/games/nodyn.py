"""No dynamics: every action earns 1, so whatever the lexicon does comes from training alone."""

from lexcli.core.arrays import Bits, Floats, Singles
from lexcli.models.train.game import WON, Game, Interface, point_in_ring


def reset(state: Floats, observation: Singles, generator: Bits) -> None:
    observation[0], observation[1] = point_in_ring(0.0, 1.0, generator)


def step(
    state: Floats, observation: Singles, action: Singles, generator: Bits
) -> tuple[float, int]:
    return 1.0, WON


def game() -> Game:
    return Game(Interface(sees=2, actions=2), reset, step)
