"""Importing this registers each built-in game with Gymnasium, as `lexcli/GAME-v0`."""

import gymnasium

from lexcli.models.train.settings import GAMES

for _game in GAMES:
    gymnasium.register(
        f"lexcli/{_game}-v0",
        "lexcli.models.train.environments:GameEnvironment",
        kwargs={"game": _game},
    )
