"""Make a game follow from the run's seed, whichever generator it draws from."""

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from gymnasium import Env, Space, Wrapper
from gymnasium.utils import seeding

from lexcli.core.workers import POLL_SECONDS
from lexcli.models.train.own.spaces import leaves

_global_generators = threading.RLock()
_new_generator = seeding.np_random


def _new_generator_without_entropy(seed: int | None = None) -> tuple[np.random.Generator, int]:
    return _new_generator(random.getrandbits(63) if seed is None else seed)


@contextmanager
def borrowed_generators(seed: int, pulse: Callable[[], None]) -> Iterator[None]:
    """Seed Python's and numpy's global generators, for one thread at a time, then restore them.

    Stable-Baselines3 draws from them, and so do many games. Meanwhile, a space or an environment
    that has no seed takes one from them.
    """
    while not _global_generators.acquire(timeout=POLL_SECONDS):
        pulse()
    python_state, numpy_state, maker = random.getstate(), np.random.get_state(), seeding.np_random
    try:
        random.seed(seed)
        np.random.seed(seed % 2**32)
        seeding.np_random = _new_generator_without_entropy
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        seeding.np_random = maker
        _global_generators.release()


def _spaces(environment: Env[Any, Any]) -> Iterator[Space[Any]]:
    for owner in (environment, *type(environment).__mro__):
        for value in list(vars(owner).values()):
            yield from leaves(value) if isinstance(value, Space) else ()
    if isinstance(environment, Wrapper):
        yield from _spaces(environment.env)


@contextmanager
def borrowed_spaces(environments: Iterable[Env[Any, Any]], seed: int) -> Iterator[None]:
    """Seed each space, then restore it: one that a class holds is shared with other runs."""
    spaces = {id(space): space for each in environments for space in _spaces(each)}
    with borrowed_generators(seed, lambda: None):  # Asking a space for its generator may draw.
        generators = [space.np_random.bit_generator for space in spaces.values()]
    states = [generator.state for generator in generators]
    for place, generator in enumerate(generators):
        generator.state = type(generator)([seed, place]).state
    try:
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.state = state
