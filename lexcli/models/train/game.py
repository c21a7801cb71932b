"""What a game is. Both engines and the evaluation play it through the same two kernels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from lexcli.core.arrays import Bits, Floats, Integers, Singles
from lexcli.core.generator import uniform
from lexcli.core.kernels import pointer, step
from lexcli.models.train.settings import TrainSettings

PLAYING, WON, LOST, ENDED = range(4)
"""How an episode stands after a step. ENDED is for games that do not say what winning is."""

_RESET = "void(float64[::1], float32[::1], uint64[::1])"
_STEP = "Tuple((float64, int64))(float64[::1], float32[::1], float32[::1])"


class Interface(NamedTuple):
    """What the agents see and do. An observation is the sender's part, then the receiver's."""

    sees: int
    """Numbers that the sender and the critic see."""
    actions: int
    """Numbers in a continuous action, or the choices of a discrete one."""
    side: int = 0
    """Numbers that the receiver sees beside the message."""
    discrete: bool = False

    @property
    def observed(self) -> int:
        return self.sees + self.side


@dataclass(frozen=True)
class Game:
    """A game's rules. Continuous actions arrive clipped to ±1, and a choice as `action[0]`."""

    interface: Interface
    reset: Callable[[Floats, Singles, Bits], None]
    """A kernel (state, observation, generator) that begins an episode."""
    step: Callable[[Floats, Singles, Singles], tuple[float, int]]
    """A kernel (state, observation, action) that returns the reward and how the episode stands."""
    state: Callable[[TrainSettings], Sequence[float]] = lambda settings: ()
    """The numbers that the kernels keep between steps, with any settings that they need."""
    ring: Callable[[TrainSettings], tuple[float, float]] = lambda settings: (0.0, 1.0)
    """For a map of a plane: the radii between which play starts. The outer is observed as 1."""
    meaning: Callable[[Singles], Integers] | None = None
    """The class of each observation, where the sender has classes to name."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "reset", pointer(self.reset, _RESET))
        object.__setattr__(self, "step", pointer(self.step, _STEP))


def built_in(name: str) -> Game:
    game: Game = import_module(f"lexcli.models.train.games.{name}").GAME
    return game


@step
def point_in_ring(inner: float, outer: float, generator: Bits) -> tuple[float, float]:
    """A point drawn uniformly from between two circles."""
    distance = math.sqrt(inner**2 + (outer**2 - inner**2) * uniform(generator))
    angle = 2 * math.pi * uniform(generator)
    return distance * math.cos(angle), distance * math.sin(angle)
