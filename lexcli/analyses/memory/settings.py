"""The settings of `memory`."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, integer, real

DEFAULT_HISTORY = 8
DEFAULT_SIGNIFICANCE = 0.001
FEWEST_SHUFFLES, MOST_SHUFFLES = 9, 99


@dataclass(frozen=True)
class MemorySettings(Settings):
    max_distance: int = integer(
        100,
        "The greatest distance between two symbols. Every one up to 100 is measured, and then 25 "
        "to a decade.",
        least=1,
        most=10**6,
    )
    shuffles: int | None = integer(
        None,
        f"Shuffled copies for the floor. By default {MOST_SHUFFLES}, and down to {FEWEST_SHUFFLES} "
        "for a large corpus. Counted information means nothing without them.",
        least=5,
        most=10**4,
    )
    max_history: int | None = integer(
        None,
        f"The longest history to predict from, in symbols. By default {DEFAULT_HISTORY}, or fewer "
        "for a large alphabet.",
        least=1,
        most=32,
    )
    significance: float | None = real(
        None,
        "The level at which a history counts as predicting something new, for the ε-machine. "
        f"By default {DEFAULT_SIGNIFICANCE}.",
        least=1e-100,
        most=0.5,
    )
