"""The published sweeps. FiLex's are those of the authors' code, which give the paper's results."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Preset:
    swept: str
    values: Mapping[str, str]
    linked: Mapping[str, float] = field(default_factory=dict)
    """Settings that are a multiple of the swept one."""


FILEX_PRESETS = {
    "alpha": Preset("alpha", {"alpha": "1e-3:1e3:1000"}),
    "beta": Preset("beta", {"beta": "1:1000:1000", "iterations": "1e4"}),
    "size": Preset("size", {"size": "8:256:1000"}, linked={"alpha": 5e-3}),
    "iterations": Preset("iterations", {"iterations": "1:1000:1000", "alpha": "1", "beta": "5"}),
}

TRAIN_PRESETS = {
    "learning-rate": Preset("learning_rate", {"learning_rate": "1e-4:0.1:200"}),
    "buffer-size": Preset("buffer_size", {"buffer_size": "8:32768:600"}),
    "size": Preset("size", {"size": "8:256:400"}),
    "steps": Preset("steps", {"steps": "1e2:1e6:400"}),
}
