"""FiLex's hyperparameters."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, integer, real


@dataclass(frozen=True)
class FilexSettings(Settings):
    alpha: float = real(
        1e-3,
        "Total starting weight. The larger it is, the more even the lexicon stays.",
        least=1e-12,
        most=1e12,
        symbol="α",
    )
    beta: int = integer(
        10,
        "Draws per iteration. More draws make smoother updates.",
        least=1,
        most=10**9,
        symbol="β",
    )
    size: int = integer(64, "Words in the lexicon.", least=1, most=10**6, symbol="S")
    iterations: int = integer(
        1000, "Rounds of drawing and reinforcing.", least=0, most=10**9, symbol="N"
    )
