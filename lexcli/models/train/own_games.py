"""Users' own Gymnasium environments: finding, checking and playing them."""

import random
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.wrappers import TransformAction

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, notes
from lexcli.core.workers import POLL_SECONDS
from lexcli.models.train.game import ENDED, LOST, PLAYING, WON, Interface

Environment = gymnasium.Env[Any, Any]

LONGEST_EPISODE = 10_000
"""Where evaluation cuts off an episode of an environment that registers no limit of its own."""

_global_generators = threading.RLock()


def make_environment(name: str) -> Environment:
    """The environment that ID, MODULE:ID or FILE.py:ID names, if the agents can play it."""
    source, _, identifier = name.rpartition(":")
    if source:
        _import_source(source)
    try:
        environment = gymnasium.make(identifier)
    except gymnasium.error.UnregisteredEnv as error:
        hint = f"{source} must register it" if source else "Name your own as MODULE:ID"
        raise SettingError("env", f"cannot make {identifier!r}: {error} {hint}.") from None
    except Exception as error:
        raise SettingError("env", f"cannot make {identifier!r}: {error!r}") from error
    seen, actions = environment.observation_space, environment.action_space
    if not _is_vector(seen):
        problem = f"observations must be a vector (a Box of one dimension), not {seen}"
        problem += "; gymnasium.wrappers.FlattenObservation makes one"
    elif isinstance(actions, Discrete):
        first = actions.start  # Stable-Baselines3 counts choices from 0.
        choices = Discrete(int(actions.n))
        return TransformAction(environment, first.__add__, choices) if first else environment
    elif isinstance(actions, Box) and _is_vector(actions) and actions.is_bounded():
        return environment
    else:
        problem = f"actions must be Discrete or a bounded Box of one dimension, not {actions}"
    environment.close()
    raise SettingError("env", f"{identifier}'s {problem}")


def _is_vector(space: gymnasium.Space[Any]) -> bool:
    return isinstance(space, Box) and len(space.shape) == 1 and space.shape[0] > 0


def _import_source(source: str) -> None:
    file = Path(source).expanduser().resolve() if source.endswith(".py") else None
    if file and not file.is_file():
        raise SettingError("env", f"there is no file {source}")
    folder, module = (file.parent, file.stem) if file else (Path.cwd(), source)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    try:
        found = import_module(module)
    except Exception as error:
        raise SettingError("env", f"cannot import {source}: {error!r}") from error
    if file and Path(found.__file__ or "").resolve() != file:
        raise SettingError("env", f"another module is already called {module}; rename {source}")


def interface_of(environment: Environment) -> Interface:
    seen, actions = environment.observation_space, environment.action_space
    sees, outputs = gymnasium.spaces.flatdim(seen), gymnasium.spaces.flatdim(actions)
    return Interface(int(sees), int(outputs), discrete=isinstance(actions, Discrete))


@contextmanager
def borrowed_generators(seed: int, progress: Progress) -> Iterator[None]:
    """Seed Python's and numpy's global generators, for one thread at a time, then restore them.

    Stable-Baselines3 draws from them, and so do many environments.
    """
    while not _global_generators.acquire(timeout=POLL_SECONDS):
        progress(0, 0)
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        _global_generators.release()


class _EnvironmentWorlds:
    """Copies of an environment, side by side."""

    capacity = 8

    def __init__(self, name: str, environments: list[Environment], seed: int) -> None:
        self._name, self._environments = name, environments
        self._has_limit = bool(getattr(environments[0].spec, "max_episode_steps", None))
        self._seeds = np.random.default_rng(seed)

    def reset(self, count: int) -> None:
        self._steps = 0
        seeds = self._seeds.integers(2**31, size=count).tolist()
        pairs = zip(self._environments, seeds, strict=False)
        self.observations = np.array([each.reset(seed=seed)[0] for each, seed in pairs], np.float32)

    def step(self, episodes: Integers, actions: Singles) -> tuple[Floats, Integers]:
        space = self._environments[0].action_space
        if isinstance(space, Box):
            moves = actions.clip(space.low, space.high)
        else:
            moves = actions[:, 0].astype(np.int64)
        rewards, standings = np.empty(len(episodes)), np.full(len(episodes), PLAYING)
        for row, episode in enumerate(episodes.tolist()):
            seen, reward, terminated, truncated, info = self._environments[episode].step(moves[row])
            self.observations[episode], rewards[row] = seen, reward
            if terminated or truncated:
                won = info.get("is_success")
                standings[row] = ENDED if won is None else WON if won else LOST
        if not (np.isfinite(self.observations).all() and np.isfinite(rewards).all()):
            raise SettingError("env", "gave an observation or a reward that is not a finite number")
        self._steps += 1
        if self._steps == LONGEST_EPISODE and not self._has_limit and PLAYING in standings:
            _warn_of_endless_episodes(self._name)
            standings[standings == PLAYING] = ENDED
        return rewards, standings


@cache
def _warn_of_endless_episodes(name: str) -> None:
    notes.warning(
        f"Episodes of {name} were cut off after {LONGEST_EPISODE:,} steps."
        " Register it with max_episode_steps to set your own limit."
    )


@contextmanager
def open_worlds(
    name: str, interface: Interface, seed: int, progress: Progress
) -> Iterator[_EnvironmentWorlds]:
    with borrowed_generators(seed, progress), ExitStack() as opened:
        copies = [
            opened.enter_context(make_environment(name)) for _ in range(_EnvironmentWorlds.capacity)
        ]
        if interface_of(copies[0]) != interface:
            raise SettingError("env", f"{name} has other spaces than these agents were trained on")
        yield _EnvironmentWorlds(name, copies, seed)
