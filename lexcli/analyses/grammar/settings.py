"""The settings of a grammar's fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lexcli.core.errors import SettingError
from lexcli.core.settings import Number, Settings, choice, integer, parameters, real
from lexcli.core.wording import mention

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


def refuse_changed(settings: Settings, reason: str, *names: str) -> None:
    """Refuse the first of these settings that is not at its default."""
    for name in names:
        if getattr(settings, name) != parameters(type(settings))[name].default:
            raise SettingError(name, f"{reason}; leave it out")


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
    cluster_on: str = choice(
        "energies",
        "What the dendrogram compares: each symbol's energies, as in the paper, which mostly parts "
        "frequent from rare; or its couplings, which tell how it combines.",
        "energies",
        "couplings",
    )

    @classmethod
    def unused(cls, values: Mapping[str, Any]) -> dict[str, str]:
        """The settings that these values of the others leave without effect, with the reasons."""
        if values.get("moves") == "flip":
            return {"smoothing": f"is not used by flip moves, which take {mention('penalty')}"}
        if values.get("window", 2) > 2:
            return {}
        return {"penalty": "is not used by swap moves on pairs, whose fit is exact"}

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, reason in self.unused(self.columns()).items():
            refuse_changed(self, reason, name)

    @property
    def smooths(self) -> bool:
        return "smoothing" not in self.unused(self.columns())


@dataclass(frozen=True)
class GrammarSettings(FitSettings):
    window: int = integer(
        2, "Symbols in a window. Every two positions in it are coupled.", least=2, most=5
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.moves == "flip" and self.window > 2:
            raise SettingError("window", "must be 2 with flip moves; longer windows take swaps")
