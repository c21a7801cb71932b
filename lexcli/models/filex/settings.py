"""FiLex's hyperparameters."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, integer, real
from lexcli.runs.presets import Preset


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


# The sweeps of the authors' code, which give the paper's results.
FILEX_PRESETS = {
    "alpha": Preset("alpha", {"alpha": "1e-3:1e3:1000"}),
    "beta": Preset("beta", {"beta": "1:1000:1000", "iterations": "1e4"}),
    "size": Preset("size", {"size": "8:256:1000"}, linked={"alpha": 5e-3}),
    "iterations": Preset("iterations", {"iterations": "1:1000:1000", "alpha": "1", "beta": "5"}),
}
