"""What a game is. Both engines and the evaluation play it through the same two kernels."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from lexcli.core.arrays import Bits, Floats, Singles
from lexcli.core.generator import uniform
from lexcli.core.kernels import pointer, step

PLAYING, WON, LOST, ENDED = 0, 2, 4, 6
"""A step's outcome. ENDED is for games with no winning. None is 1, lest `done` be read as one."""
TRUNCATED = 8
"""Alone, or as in `LOST | TRUNCATED`: time ran out, so training bootstraps the value."""

LONGEST_EPISODE = 10_000

Reset = Callable[[Floats, Singles, Bits], None]
Step = Callable[[Floats, Singles, Singles, Bits], tuple[float, int]]
_SIGNATURES = {
    "reset": "void(float64[::1], float32[::1], uint64[::1])",
    "step": "Tuple((float64, int64))(float64[::1], float32[::1], float32[::1], uint64[::1])",
}


class Interface(NamedTuple):
    """What the agents see and do. An observation is the sender's part, then the receiver's."""

    sees: int
    """Numbers that the sender and the critic see."""
    actions: int = 0
    """Numbers in a continuous action."""
    side: int = 0
    """Numbers that the receiver sees beside the message."""
    choices: tuple[int, ...] = ()
    """In place of `actions`: how many options each part of a discrete action has."""

    @property
    def observed(self) -> int:
        return self.sees + self.side

    @property
    def parts(self) -> int:
        """Numbers in an action of either kind."""
        return len(self.choices) or self.actions

    @property
    def outputs(self) -> int:
        """Those of the action head: a logit for each option, or the mean action."""
        return sum(self.choices) or self.actions

    def checked(self) -> "Interface":
        sees, actions, side, choices = self
        sizes = [sees, *(choices or [actions])]
        if (actions and choices) or side < 0 or any(n < 1 or n != int(n) for n in sizes):
            raise ValueError(f"{self} needs whole numbers from 1: sees, and actions or choices")
        return Interface(int(sees), int(actions), int(side), tuple(map(int, choices)))


@dataclass(frozen=True)
class Game:
    """A game's rules, which are compiled here.

    Continuous actions arrive clipped to ±1, and each choice as its number, from 0.
    """

    interface: Interface
    reset: Reset
    """(state, observation, generator): begin an episode, and write its first observation."""
    step: Step
    """(state, observation, action, generator): write the next one; return reward and outcome."""
    _: KW_ONLY
    state: Sequence[float] = ()
    """The numbers that the rules keep between steps, as they are before the first episode."""
    meaning: Callable[[Singles], ArrayLike | Mapping[str, ArrayLike]] | None = None
    """In plain numpy: the class or attributes of each row of observations."""
    longest_episode: int = LONGEST_EPISODE
    """Where evaluation cuts off an episode that has not ended."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "interface", self.interface.checked())
        object.__setattr__(self, "longest_episode", int(self.longest_episode))
        if self.longest_episode < 1:
            raise ValueError("longest_episode must be at least 1")
        for name, signature in _SIGNATURES.items():
            object.__setattr__(self, name, _compile(getattr(self, name), signature))


@cache
def _compile(rule: Any, signature: str) -> Any:
    if rule.__module__.startswith("lexcli."):
        return pointer(rule, signature)
    compiled = pointer(rule, signature, boundscheck=True)
    if any("_random_state" in code for code in compiled.inspect_llvm().values()):
        raise ValueError(
            f"{rule.__name__} draws from np.random or random, which no seed reaches in compiled"
            " code; draw with uniform, below or normal from lexcli.games"
        )
    return compiled


@step
def point_in_ring(inner: float, outer: float, generator: Bits) -> tuple[float, float]:
    """A point drawn uniformly from between two circles."""
    distance = math.sqrt(inner**2 + (outer**2 - inner**2) * uniform(generator))
    angle = 2 * math.pi * uniform(generator)
    return distance * math.cos(angle), distance * math.sin(angle)
