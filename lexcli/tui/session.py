"""What the screens share."""

from dataclasses import dataclass, field
from pathlib import Path

from lexcli.core.seeds import resolve_seed

SCREENS = {
    "filex": "FiLex",
    "train": "Train",
    "lewis": "Lewis",
    "sweep": "Sweep",
    "lexicon": "Lexicon",
    "grammar": "Grammar",
    "pareto": "Pareto",
    "memory": "Memory",
}
"""The title of each. The class is in its folder's screen.py, as FilexScreen is."""
SCRATCH_PREFIX = "lexcli-runs-"
"""Of the temporary folder for runs that are not saved yet."""
KEYS = {name: "w" if name == "lewis" else name[0] for name in SCREENS}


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
    """That of every screen that reads one. None is the embedded sample."""
