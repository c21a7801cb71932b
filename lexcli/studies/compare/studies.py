"""The studies: each pairs sweeps of FiLex with sweeps of trained agents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lexcli.models.filex.settings import FILEX_PRESETS
from lexcli.models.lewis.settings import LEWIS_PRESETS
from lexcli.models.train.settings import TRAIN_PRESETS
from lexcli.runs.presets import Preset


@dataclass(frozen=True)
class Pair:
    filex: Preset
    agents: Preset
    published: Mapping[str, float] = field(default_factory=dict)
    """Kendall's τ, by system."""

    @property
    def name(self) -> str:
        return self.agents.swept


@dataclass(frozen=True)
class Study:
    title: str
    pairs: Sequence[Pair]
    games: Sequence[str]
    """Those of `train`. Another model is one game."""
    keeps_failed: bool
    model: str = "train"


def _filex_around(swept: str, grid: str) -> Preset:
    return Preset(swept, {"alpha": "1", "beta": "8", swept: f"{grid}:1000"})


def _agents_around(swept: str, grid: str) -> Preset:
    return Preset(swept, {"steps": "2e5", swept: f"{grid}:600"})


STUDIES = {
    "paper": Study(
        "The FiLex paper",
        [
            Pair(FILEX_PRESETS[filex], TRAIN_PRESETS[agents], {"filex": filex_tau, "nav": nav_tau})
            for filex, agents, filex_tau, nav_tau in (
                ("alpha", "learning-rate", -0.87, -0.86),
                ("beta", "buffer-size", 0.95, 0.84),
                ("size", "size", 0.77, 0.65),
                ("iterations", "steps", -0.53, -0.61),
            )
        ],
        games=["nav"],
        keeps_failed=False,
    ),
    "follow-up": Study(
        "The follow-up study",
        [
            Pair(_filex_around("alpha", "1e-3:1e3"), _agents_around("learning_rate", "1e-4:0.1")),
            Pair(
                _filex_around("beta", "1:1e3"),
                Preset("buffer_size", {"buffer_size": "2:1024:600"}, linked={"steps": 390}),
            ),
            Pair(
                _filex_around("size", "8:256"),
                _agents_around("size", "8:256"),
                {"filex": 0.67, "nav": 0.36},
            ),
            Pair(
                _filex_around("iterations", "1:1e3"),
                _agents_around("steps", "1e2:1e6"),
                {"filex": -0.53, "nav": -0.81},
            ),
            Pair(_filex_around("beta", "1:1e3"), _agents_around("temperature", "0.1:10")),
        ],
        games=["nav", "nodyn", "recon", "signal"],
        keeps_failed=True,
    ),
    "lewis": Study(
        "The Lewis game",
        [
            Pair(FILEX_PRESETS[filex], LEWIS_PRESETS[agents])
            for filex, agents in (
                ("alpha", "learning-rate"),
                ("beta", "batch-size"),
                ("size", "size"),
                ("iterations", "updates"),
            )
        ],
        games=[],
        keeps_failed=True,
        model="lewis",
    ),
}

COUNTERPARTS = {pair.name: pair.filex.swept for pair in STUDIES["follow-up"].pairs}
"""The setting of FiLex that stands for each hyperparameter of training."""

LEWIS_COUNTERPARTS = {pair.name: pair.filex.swept for pair in STUDIES["lewis"].pairs}
"""The same for the Lewis game, whose batch is all that an update learns from, as a buffer is."""
