"""Copies of a game, as the kernels of training and evaluation play them."""

import math
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Bits, Floats, Singles
from lexcli.core.kernels import inlined
from lexcli.models.train.game import Game, Reset, Step


class Worlds(NamedTuple):
    """A row for each copy."""

    states: Floats
    observations: Singles
    actions: Singles
    low: Singles
    high: Singles
    """The bounds of each part of an action."""


class NotFinite(ArithmeticError):
    """A game gave an observation or a reward that is NaN or infinite."""


def new_worlds(game: Game, copies: int) -> Worlds:
    parts, choices = game.interface.parts, game.interface.choices
    return Worlds(
        np.tile(np.array(game.state, np.float64), (copies, 1)),
        np.zeros((copies, game.interface.observed), np.float32),
        np.zeros((copies, parts), np.float32),
        low=np.full(parts, 0 if choices else -1, np.float32),
        high=np.array(choices or [2] * parts, np.float32) - 1,
    )


@inlined
def _check_finite(observation: Singles, reward: float) -> None:
    for value in observation:
        reward += value
    if not math.isfinite(reward):
        raise NotFinite


@inlined
def begin(reset: Reset, worlds: Worlds, copy: int, generator: Bits) -> None:
    reset(worlds.states[copy], worlds.observations[copy], generator)
    _check_finite(worlds.observations[copy], 0.0)


@inlined
def act(
    step: Step, worlds: Worlds, copy: int, action: Singles, generator: Bits
) -> tuple[float, int]:
    """Clip an action and play it. Even the NaN of agents that diverged becomes a lawful move."""
    clipped = worlds.actions[copy]
    for part in range(len(action)):
        low = worlds.low[part]
        clipped[part] = min(action[part], worlds.high[part]) if action[part] > low else low
    reward, outcome = step(worlds.states[copy], worlds.observations[copy], clipped, generator)
    _check_finite(worlds.observations[copy], reward)
    return reward, outcome
