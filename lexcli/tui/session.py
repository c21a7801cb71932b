"""What the screens share."""

from dataclasses import dataclass, field
from pathlib import Path

from lexcli.core.seeds import resolve_seed

SCREENS = {
    "filex": "FiLex",
    "train": "Train",
    "sweep": "Sweep",
    "grammar": "Grammar",
    "pareto": "Pareto",
}


def short_seed() -> int:
    """A fresh seed that is easy to read out."""
    return resolve_seed(None) % 10**6


@dataclass
class Session:
    seed: int = field(default_factory=short_seed)
    """The seed that each screen starts with."""
    jobs: int | None = None
    game: str = "nav"
    corpus: Path | None = None
    """That of Grammar and Pareto. None is the embedded sample."""
