"""Find, check and open a user's Gymnasium environment."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import chain, repeat
from multiprocessing import parent_process
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec

from lexcli.core.errors import SettingError
from lexcli.core.seeds import stable_hash
from lexcli.models.train.arena import Pulse, Rules, warn_once
from lexcli.models.train.own import modules
from lexcli.models.train.own.makers import Maker, resolved
from lexcli.models.train.own.seeding import borrowed_generators, borrowed_spaces
from lexcli.models.train.own.spaces import Unplayable, interface_of
from lexcli.models.train.own.stepping import PythonArena


def _find_spec(name: str) -> EnvSpec:
    source, _, identifier = ("", "", name) if isinstance(name, Maker) else name.rpartition(":")
    with modules.importing:
        maker = getattr(modules.import_source("env", source), identifier, None) if source else None
        versions = [s for s in gymnasium.registry.values() if s.id == f"{identifier}-v{s.version}"]
        latest = max(versions, key=lambda spec: spec.version or 0, default=None)
        try:
            # An ID without its version serves only if it is this class, and not another's namesake.
            if callable(maker) and not (latest and resolved(latest).entry_point is maker):
                return EnvSpec("Own-v0", maker)
            return resolved(getattr(name, "spec", latest) or gymnasium.spec(identifier))
        except gymnasium.error.UnregisteredEnv as error:
            hint = "Name your own as FILE.py:NAME, with its class or its registered ID"
            hint = f"{source} must register it, or define it as a class" if source else hint
            raise SettingError("env", f"cannot make {identifier!r}: {error} {hint}.") from None
        except Exception as error:
            problem = f"cannot make {identifier!r}: {modules.describe(error)}"
            raise SettingError("env", problem) from error


def _has_old_api(environment: gymnasium.Env[Any, Any]) -> bool:
    taken = inspect.signature(environment.reset).parameters.values()
    if not any(each.name == "seed" or each.kind == each.VAR_KEYWORD for each in taken):
        return True
    start: Any = environment.reset(seed=0)
    if not (isinstance(start, tuple) and len(start) == 2 and isinstance(start[1], Mapping)):
        return True
    return len(environment.step(environment.action_space.sample())) == 4


class EnvironmentRules(Rules):
    setting, limit_name, capacity = "env", "max_episode_steps", 8

    def __init__(self, name: str, keywords: Mapping[str, Any], seed: int, pulse: Pulse) -> None:
        self.name, self._keywords, self._seed = name, keywords, seed
        self._spec = _find_spec(name)
        self._spec.order_enforce = False  # We keep the order, and each wrapper costs time.
        self._latest: object = None
        with borrowed_generators(seed, pulse), self._make() as trial:
            try:
                self.interface = interface_of(trial.observation_space, trial.action_space)
                with borrowed_spaces([trial], seed):
                    if _has_old_api(trial.unwrapped):
                        raise Unplayable(f"is out of date: {modules.OLD_GYM}")
            except Exception as error:
                known = isinstance(error, Unplayable)
                problem = error if known else f"failed in a trial step: {modules.describe(error)}"
                raise SettingError("env", f"{name} {problem}") from error
        first, again, other = (self._sample(each, pulse) for each in (0, 0, 1))
        if first != again and parent_process() is None:  # Workers would each say it again.
            warn_once(
                f"{name} does not follow its seed, so its runs cannot be repeated. Have it draw"
                " from self.np_random, after super().reset(seed=seed)."
            )
        if first == again == other and len(set(first)) > 1:
            self.capacity = 1  # It has its own order of episodes, which every copy would repeat.

    def _sample(self, seed: int, pulse: Pulse) -> list[int]:
        with self._arena(1, seed, _each_episode(seed), pulse) as arena:
            return arena.sample()

    def _make(self) -> gymnasium.Env[Any, Any]:
        """Every copy in a run is made from one seed, so that what it draws then is the same."""
        with borrowed_generators(stable_hash(self._seed, "making"), lambda: None):
            try:
                made = gymnasium.make(self._spec, disable_env_checker=True, **self._keywords)
            except Exception as error:
                is_old = isinstance(error, TypeError) and "gymnasium.Env" in str(error)
                problem = modules.OLD_GYM if is_old else modules.describe(error.__cause__ or error)
                raise SettingError("env", f"cannot make {self.name}: {problem}") from error
        if made.unwrapped is self._latest:
            problem = "must make a new environment at each call, as several play side by side"
            raise SettingError("env", f"{self.name} {problem}")
        self._latest = made.unwrapped
        return made

    def _open(
        self, copies: int, evaluating: bool, pulse: Pulse
    ) -> AbstractContextManager[PythonArena]:
        seed = stable_hash(self._seed, "evaluation" if evaluating else "training")
        # Training seeds only its first episode, as Stable-Baselines3 does.
        seeds = _each_episode(seed) if evaluating else chain([seed % 2**32], repeat(None))
        return self._arena(copies, seed, seeds, pulse)

    @contextmanager
    def _arena(
        self, copies: int, seed: int, seeds: Iterator[int | None], pulse: Pulse
    ) -> Iterator[PythonArena]:
        with borrowed_generators(seed, pulse), ExitStack() as opened:
            environments = [opened.enter_context(self._make()) for _ in range(copies)]
            opened.enter_context(borrowed_spaces(environments, seed))
            yield PythonArena(self.name, self.interface, environments, seeds, pulse)


def _each_episode(seed: int) -> Iterator[int | None]:
    random = np.random.default_rng(seed)
    while True:
        yield from random.integers(2**31, size=256).tolist()
