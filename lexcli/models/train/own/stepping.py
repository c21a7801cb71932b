"""A Gymnasium environment as a game, whose compiled rules call back into Python."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gymnasium import Env
from gymnasium.spaces import Box, Dict

from lexcli.core.arrays import Bits, Floats, Singles
from lexcli.core.errors import SettingError
from lexcli.core.kernels import call_python
from lexcli.core.workers import POLL_SECONDS
from lexcli.models.train.arena import Arena, Meaning, warn_once
from lexcli.models.train.game import (
    ENDED,
    LONGEST_EPISODE,
    LOST,
    PLAYING,
    TRUNCATED,
    WON,
    Game,
    Interface,
)
from lexcli.models.train.own.modules import describe
from lexcli.models.train.own.spaces import as_meaning, reader, writer

_RESET, _STEP, _REWARD, _OUTCOME = range(4)
"""A copy's state: the addresses of its two Python functions, and what the second leaves."""


def _reset(state: Floats, observation: Singles, generator: Bits) -> None:
    call_python(int(state[_RESET]))


def _step(
    state: Floats, observation: Singles, action: Singles, generator: Bits
) -> tuple[float, int]:
    state[_OUTCOME] = PLAYING
    call_python(int(state[_STEP]))
    return state[_REWARD], int(state[_OUTCOME])


class PythonArena(Arena):
    """Each episode starts from the next of `seeds`. A slow game still calls `pulse` often."""

    def __init__(
        self,
        name: str,
        interface: Interface,
        environments: Sequence[Env[Any, Any]],
        seeds: Iterator[int | None],
        pulse: Callable[[], None],
    ) -> None:
        first = environments[0]
        longest = getattr(first.spec, "max_episode_steps", None) or LONGEST_EPISODE
        game = Game(interface, _reset, _step, state=[0] * 4, longest_episode=longest)
        super().__init__(game, len(environments))
        if isinstance(actions := first.action_space, Box):
            self.worlds.low[:], self.worlds.high[:] = actions.low.ravel(), actions.high.ravel()
        self._name, self._seeds, self._pulse = name, seeds, pulse
        self._meanings: list[Meaning] = []
        self._told: set[bool] = set()  # For each step noted, whether the game told its meaning.
        self._functions = [self._bind(each, copy) for copy, each in enumerate(environments)]
        self.worlds.states[:, [_RESET, _STEP]] = [list(map(id, pair)) for pair in self._functions]

    def meanings(self, observations: Singles) -> list[Meaning]:
        if len(self._told) > 1:
            warn_once(
                f'{self._name} gives info["meaning"] for only some steps, so the others mean what'
                " the sender sees. Give it from reset, and it holds until you give another."
            )
        noted, self._meanings = self._meanings, []
        return noted

    def sample(self) -> list[int]:
        """For a few episodes of the first copy, a hash of how each begins."""
        (reset, step), worlds, starts = self._functions[0], self.worlds, []
        worlds.actions[0] = worlds.low
        for _ in range(8):
            reset()
            first = worlds.observations.tobytes()
            step()
            reward = worlds.states[0, _REWARD].tobytes()
            starts.append(hash((first, worlds.observations.tobytes(), reward)))
        return starts

    def _bind(self, environment: Env[Any, Any], copy: int) -> tuple[Callable[[], None], ...]:
        """The two functions. They run at every step, so they look up as little as they can."""
        write = writer(environment.observation_space, self.worlds.observations[copy])
        read = reader(environment.action_space, self.worlds.actions[copy])
        state, play, now = self.worlds.states[copy].data, environment.step, time.monotonic
        has_roles, due = isinstance(environment.observation_space, Dict), 0.0
        meaning: Meaning = []
        told_at_reset = False

        def note(seen: Any, info: dict[str, Any]) -> None:
            """The meaning of the step to come. One that the game has told holds until the next."""
            nonlocal meaning
            if not told_at_reset:
                meaning = as_meaning(seen["sender"] if has_roles else seen)
            elif "meaning" in info:
                meaning = as_meaning(info["meaning"])

        def reset() -> None:
            nonlocal told_at_reset
            try:
                seen, info = environment.reset(seed=next(self._seeds))
                write(seen)
                if self.notes_meanings:
                    told_at_reset = "meaning" in info
                    note(seen, info)
            except Exception as error:
                raise self._failure("reset", error) from error

        def step() -> None:
            nonlocal due
            try:
                seen, reward, terminated, truncated, info = play(read())
                write(seen)
                state[_REWARD] = float(reward)
                if terminated or truncated:
                    won = info.get("is_success")
                    outcome = ENDED if won is None else WON if won else LOST
                    state[_OUTCOME] = outcome if terminated else outcome | TRUNCATED
                if self.notes_meanings:
                    told_after = "meaning" in info and not told_at_reset
                    self._told.add(told_after or told_at_reset)
                    self._meanings.append(as_meaning(info["meaning"]) if told_after else meaning)
                    if not (terminated or truncated):
                        note(seen, info)
            except Exception as error:
                raise self._failure("step", error) from error
            if now() > due:
                self._pulse()
                due = now() + POLL_SECONDS

        return reset, step

    def _failure(self, method: str, error: Exception) -> SettingError:
        return SettingError("env", f"{self._name} failed in {method}: {describe(error)}")
