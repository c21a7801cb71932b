"""The game of one run, of whichever kind, and copies of it in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any

import numpy as np
from numba import NumbaError

from lexcli.core.arrays import Singles
from lexcli.core.errors import InputError, SettingError
from lexcli.core.wording import mention
from lexcli.models.train.compiled.worlds import NotFinite, new_worlds
from lexcli.models.train.game import Game, Interface
from lexcli.models.train.own import modules
from lexcli.models.train.settings import GAMES, TrainSettings

Meaning = list[Any]
Pulse = Callable[[], None]
"""Called several times a second. It raises to stop the work."""


class Arena:
    def __init__(self, game: Game, copies: int) -> None:
        self.game, self.worlds = game, new_worlds(game, copies)
        self.notes_meanings = False

    def meanings(self, observations: Singles) -> list[Meaning]:
        """Those of the steps since the last call, which were played from these observations."""
        meaning = self.game.meaning or (lambda seen: seen[:, : self.game.interface.sees])
        rows: list[Meaning] = np.reshape(meaning(observations), (len(observations), -1)).tolist()
        return rows


class Rules(ABC):
    """A game as its code stood when a run began."""

    setting: str
    limit_name: str
    """What sets the length of an episode."""
    name: str
    interface: Interface
    capacity: int
    """The copies that an evaluation plays side by side."""

    @contextmanager
    def open(self, pulse: Pulse, evaluating: bool = False) -> Iterator[Arena]:
        try:
            with self._open(self.capacity if evaluating else 1, evaluating, pulse) as arena:
                yield arena
        except NotFinite:
            problem = f"{self.name} gave an observation or a reward that is not a finite number"
            raise SettingError(self.setting, problem) from None

    @abstractmethod
    def _open(self, copies: int, evaluating: bool, pulse: Pulse) -> AbstractContextManager[Arena]:
        pass


class CompiledRules(Rules):
    setting, limit_name, capacity = "game", "longest_episode", 4096

    def __init__(self, name: str, keywords: Mapping[str, Any]) -> None:
        self.name = name
        if name in GAMES:
            self.game: Game = import_module(f"lexcli.models.train.games.{name}").game(**keywords)
        else:
            self.game = _own_game(name, keywords)
        self.interface = self.game.interface
        self.capacity = min(self.capacity, 1 + 2**22 // self.interface.observed)

    @contextmanager
    def _open(self, copies: int, evaluating: bool, pulse: Pulse) -> Iterator[Arena]:
        try:
            yield Arena(self.game, copies)
        except (
            AssertionError,
            AttributeError,
            IndexError,
            NameError,
            TypeError,
            ValueError,
        ) as error:
            if self.name in GAMES or isinstance(error, InputError):
                raise
            problem = f"{self.name} failed in play: {modules.describe(error)}"
            if isinstance(error, IndexError):
                problem += ". Check the sizes of its state, observation and action"
            raise SettingError("game", problem) from error


_own_games: dict[str, Game] = {}


def _own_game(file: str, keywords: Mapping[str, Any]) -> Game:
    """Compiled once in a process for each version of the code."""
    with modules.importing:
        key = repr((modules.read_code("game", file), keywords))
        if key not in _own_games:
            module = modules.import_source("game", file)
            try:
                game = module.game(**keywords) if hasattr(module, "game") else None
            except Exception as error:
                failed = "does not compile" if isinstance(error, NumbaError) else "failed"
                raise SettingError("game", f"{file} {failed}: {modules.describe(error)}") from error
            if not isinstance(game, Game):
                raise SettingError(
                    "game",
                    f"{file} must define game(), which returns a lexcli.games.Game. For a Gymnasium"
                    f" environment, use {mention('env', f'{file}:ID')}",
                )
            _own_games[key] = game
        return _own_games[key]


def load_rules(settings: TrainSettings, seed: int = 0, pulse: Pulse = lambda: None) -> Rules:
    if settings.env is None:
        return CompiledRules(settings.game, settings.game_keywords)
    from lexcli.models.train.own.environment_rules import EnvironmentRules

    return EnvironmentRules(settings.env, settings.game_keywords, seed, pulse)
