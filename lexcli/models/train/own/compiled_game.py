"""Compile the rules in a user's FILE.py."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import NumbaError
from numba.extending import is_jitted

from lexcli.core.errors import SettingError
from lexcli.core.wording import mention
from lexcli.models.train.game import Game
from lexcli.models.train.own import modules

_games: dict[str, Game] = {}


def own_game(file: str, keywords: Mapping[str, Any]) -> Game:
    """Compiled once in a process for each version of the code."""
    with modules.importing:
        key = repr((modules.read_code("game", file), keywords))
        if key not in _games:
            _games[key] = _make(file, keywords)
        return _games[key]


def _make(file: str, keywords: Mapping[str, Any]) -> Game:
    module = modules.import_source("game", file)
    for _, helper in modules.own_globals():
        if is_jitted(helper) and modules.is_own(helper.py_func.__code__.co_filename):
            helper.targetoptions["boundscheck"] = True
    before = _constants()
    try:
        game = module.game(**keywords) if hasattr(module, "game") else None
    except Exception as error:
        modules.forget()
        problem = modules.describe(error)
        if "<class 'function'>" in problem:
            problem += "\nA function that the rules call needs @numba.njit"
        failed = "does not compile" if isinstance(error, NumbaError) else "failed"
        raise SettingError("game", f"{file} {failed}: {problem}") from error
    if changed := _constants() - before:
        modules.forget()
        raise SettingError(
            "game",
            f"game() in {file} changes the global {min(changed)[0]}, but compiled rules keep its"
            " first value. Put it in the Game's state, or define it and the rules inside game()",
        )
    if not isinstance(game, Game):
        raise SettingError(
            "game",
            f"{file} must define game(), which returns a lexcli.games.Game. For a Gymnasium"
            f" environment, use {mention('env', f'{file}:NAME')}",
        )
    return game


def _constants() -> set[tuple[str, object]]:
    """The user's globals of the kinds that numba freezes."""
    return {
        (name, hash(value.tobytes()) if isinstance(value, np.ndarray) else repr(value))
        for name, value in modules.own_globals()
        if isinstance(value, int | float | str | tuple | np.generic | np.ndarray)
    }
