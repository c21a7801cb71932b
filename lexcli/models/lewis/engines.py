"""What a run asks of an engine."""

from collections.abc import Callable
from typing import Protocol

from lexcli.core.arrays import Booleans, Integers
from lexcli.models.lewis.batches import Batch
from lexcli.models.lewis.weights import Weights


class Engine(Protocol):
    """Agents in training. An engine is opened as a context manager."""

    updates_at_once: int
    """How many take a twentieth of a second or so."""
    episodes_at_once: int
    """The most that `play` takes."""

    @property
    def updates(self) -> int:
        """How many have been made."""

    @property
    def loss(self) -> float:
        """What the last update minimised."""

    def train(self, batches: Batch, report: Callable[[float], None]) -> bool:
        """Make an update on each batch. False means divergence.

        A long update calls `report` with the share of it that is done.
        """

    def play(self, objects: Integers) -> tuple[Integers, Integers, Booleans]:
        """Each episode's likeliest symbols, how many come before the end, and if it was won."""

    def weights(self) -> Weights: ...

    def gradients(self) -> Weights:
        """Those of the last update."""
