"""The settings of a grammar's fit."""

from dataclasses import dataclass

from lexcli.core.errors import SettingError
from lexcli.core.settings import Number, Settings, choice, integer, real

MOST_CLASSES = 10**4

SENTENCES = Number(
    name="generate",
    default=None,
    help="Write this many synthetic sentences in place of the pairs.",
    least=1,
    most=10**6,
    whole=True,
)

CLASSES = Number(
    name="classes",
    default=None,
    help="Merge the symbols into this many classes, by the dendrogram.",
    least=1,
    most=MOST_CLASSES,
    whole=True,
    symbol="K",
)


@dataclass(frozen=True)
class FitSettings(Settings):
    moves: str = choice(
        "swap",
        "The moves of minimum probability flow: swap one symbol for another, or flip one bit, "
        "which gives the paper's spin glass.",
        "swap",
        "flip",
    )
    smoothing: float | None = real(
        None,
        "Pseudo-counts spread evenly over all pairs, as a share of the data: 0.02 adds 2%. "
        "By default half a count per pair, and at most 0.05.",
        least=1e-12,
        most=10,
    )
    penalty: float | None = real(
        None,
        "Weight of the squared couplings, for flip moves and longer windows. By default 0.001 "
        "for flips; for windows it shrinks as the corpus grows.",
        least=1e-9,
        most=1000,
    )


@dataclass(frozen=True)
class GrammarSettings(FitSettings):
    window: int = integer(
        2, "Symbols in a window. Every two positions in it are coupled.", least=2, most=5
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.moves == "flip" and self.window > 2:
            raise SettingError("window", "must be 2 with flip moves; longer windows take swaps")
