"""What you need to write a game whose rules are compiled, for `lexcli train --game FILE.py`."""

from lexcli.core.generator import below, normal, uniform
from lexcli.models.train.game import ENDED, LOST, PLAYING, TRUNCATED, WON, Game, Interface

__all__ = [
    "ENDED",
    "LOST",
    "PLAYING",
    "TRUNCATED",
    "WON",
    "Game",
    "Interface",
    "below",
    "normal",
    "uniform",
]
