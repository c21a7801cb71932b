"""The game of one run, of whichever kind, and copies of it in play."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from lexcli.core.arrays import Singles
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import notes
from lexcli.models.train.compiled.worlds import NotFinite, new_worlds
from lexcli.models.train.game import Game, Interface
from lexcli.models.train.own.compiled_game import own_game
from lexcli.models.train.own.modules import describe
from lexcli.models.train.settings import GAMES, TrainSettings

Meaning = list[Any] | dict[str, Any]
Pulse = Callable[[], None]
"""Called several times a second. It raises to stop the work."""
_SLIPS = AssertionError, AttributeError, LookupError, NameError, RuntimeError, TypeError, ValueError


@cache
def warn_once(text: str) -> None:
    notes.warning(text)


class Arena:
    def __init__(self, game: Game, copies: int) -> None:
        self.game, self.worlds = game, new_worlds(game, copies)
        self.notes_meanings = False

    def meanings(self, observations: Singles) -> list[Meaning]:
        """Those of the steps since the last call, which were played from these observations."""
        meaning = self.game.meaning or (lambda seen: seen[:, : self.game.interface.sees])
        told, count = meaning(observations), len(observations)
        if isinstance(told, Mapping):
            columns = [np.reshape(column, count).tolist() for column in told.values()]
            return [dict(zip(told, row, strict=True)) for row in zip(*columns, strict=True)]
        return list(np.reshape(told, (count, -1)).tolist())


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
            self.game = own_game(name, keywords)
        self.interface = self.game.interface
        self.capacity = min(self.capacity, 1 + 2**22 // self.interface.observed)

    @contextmanager
    def _open(self, copies: int, evaluating: bool, pulse: Pulse) -> Iterator[Arena]:
        try:
            yield Arena(self.game, copies)
        except _SLIPS as error:
            if self.name in GAMES or isinstance(error, InputError):
                raise
            problem = f"{self.name} failed in play: {describe(error)}"
            if isinstance(error, IndexError):
                problem += ". Check the sizes of its state, observation and action"
            raise SettingError("game", problem) from error


def load_rules(settings: TrainSettings, seed: int = 0, pulse: Pulse = lambda: None) -> Rules:
    if settings.env is None:
        return CompiledRules(settings.game, settings.game_keywords)
    from lexcli.models.train.own.environment_rules import EnvironmentRules

    return EnvironmentRules(settings.env, settings.game_keywords, seed, pulse)
