"""The settings of a front's search."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from lexcli.analyses.grammar.settings import CLASSES, FitSettings
from lexcli.core.errors import SettingError
from lexcli.core.settings import Number, choice, integer, real
from lexcli.core.wording import mention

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

    @classmethod
    def unused(cls, values: Mapping[str, Any]) -> dict[str, str]:
        unused = {}
        if values.get("shuffles") == 0:
            unused["controls"] = "needs some shuffles"
        if values.get("method") == "dendrogram":
            unused["effort"] = "is the length of a search, and the dendrogram needs none"
            unused["controls"] = "can be search only when the front itself is searched"
        if values.get("objectives") == "information":
            unused["moves"] = "must be swap for information, which comes from the counts"
            unused["controls"] = "can be search only for the energy-entropy front"
            values = {**values, "moves": "swap"}
        unused |= super().unused(values)
        if values.get("shuffles") != 0:  # The controls are always fitted by swap moves.
            unused.pop("smoothing", None)
        return unused


@dataclass(frozen=True)
class Pick:
    """Which grammar of a front is wanted: by one of these, or by none."""

    classes: int | None = None
    beta: float | None = None
    energy: float | None = None

    @classmethod
    def of(cls, objectives: str, classes: object, beta: object, energy: object) -> Self:
        pick = cls(CLASSES.check(classes), BETA.check(beta), ENERGY.check(energy))
        given = [name for name, value in vars(pick).items() if value is not None]
        if len(given) > 1:
            raise SettingError(
                given[0], f"cannot be given with {mention(given[1])}: each picks a grammar"
            )
        if objectives == "information" and given and pick.classes is None:
            raise SettingError(
                given[0], f"belongs to the energy-entropy front: pick by {mention('classes')}"
            )
        return pick

    def __bool__(self) -> bool:
        return self != Pick()

    def require(self, setting: str) -> None:
        if not self:
            ways = f"{mention('classes')}, {mention('beta')} or {mention('energy')}"
            raise SettingError(setting, f"needs a grammar: pick one with {ways}")
