"""The settings of a front's search."""

from dataclasses import dataclass

from lexcli.analyses.grammar.settings import FitSettings
from lexcli.core.errors import SettingError
from lexcli.core.settings import Number, choice, integer, real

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
