"""The settings of a grammar's fit and of a front's search."""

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

BETA = Number(
    name="beta",
    default=None,
    help="Pick the grammar that minimises the free energy at this inverse temperature.",
    least=0,
    most=1e6,
    symbol="β̂",
)

ENERGY = Number(
    name="energy",
    default=None,
    help="Pick the grammar on the front whose energy is nearest to this.",
    least=0,
    most=1e3,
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


@dataclass(frozen=True)
class FrontSettings(FitSettings):
    objectives: str = choice(
        "energy",
        "What to trade: energy against entropy, as in the paper, or the mutual information "
        "between neighbours against the number of classes.",
        "energy",
        "information",
    )
    method: str = choice(
        "both",
        "Where grammars come from: the paper's dendrogram, a search of all partitions, or both.",
        "both",
        "dendrogram",
        "search",
    )
    effort: float = real(
        1.0, "Length of the search, relative to the default.", least=0.01, most=1e4
    )
    shuffles: int = integer(
        99,
        "Shuffled copies, and random Markov chains, to hold the corpus against; 0 for none.",
        least=0,
        most=10**5,
    )
    controls: str = choice(
        "dendrogram",
        "The front whose straightness is held against the controls'. A search of each control "
        "takes as long as the corpus's own.",
        "dendrogram",
        "search",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.controls == "search" and self.method == "dendrogram":
            raise SettingError("controls", "can be search only when the front itself is searched")
        if self.objectives == "information" and self.moves == "flip":
            raise SettingError("moves", "must be swap for information, which comes from the counts")
        if self.objectives == "information" and self.controls == "search":
            raise SettingError("controls", "can be search only for the energy-entropy front")
