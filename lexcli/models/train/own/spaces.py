"""Gymnasium's spaces, as the vectors of float32 that the agents see and give."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Tuple, flatdim

from lexcli.core.arrays import Singles
from lexcli.models.train.game import Interface

_ROLES = "sender", "receiver"


class Unplayable(ValueError):
    """The message goes on from the environment's name."""


def _members(space: Any) -> Mapping[Any, Space[Any]]:
    return space.spaces if isinstance(space, Dict) else dict(enumerate(space.spaces))


def leaves(space: Space[Any]) -> list[Space[Any]]:
    if isinstance(space, Dict | Tuple):
        return [leaf for member in _members(space).values() for leaf in leaves(member)]
    return [space]


def _choices(space: Space[Any]) -> tuple[list[int], list[int]]:
    """The first value and the number of values of each part of a discrete space."""
    if isinstance(space, MultiBinary):
        return [0] * flatdim(space), [2] * flatdim(space)
    if isinstance(space, Discrete | MultiDiscrete):
        counts = space.n if isinstance(space, Discrete) else space.nvec
        return np.ravel(space.start).tolist(), np.ravel(counts).tolist()
    return [], []


def interface_of(seen: Space[Any], actions: Space[Any]) -> Interface:
    if isinstance(seen, Tuple) or (isinstance(seen, Dict) and set(seen.spaces) != set(_ROLES)):
        raise Unplayable(
            f"must say who sees what in {seen}. Make it a Dict with the keys sender and receiver;"
            " or, if the sender is to see all of it, wrap it in FlattenObservation"
        )
    for leaf in leaves(seen):
        if not isinstance(leaf, Box | Discrete | MultiDiscrete | MultiBinary) or not flatdim(leaf):
            raise Unplayable(
                f"has {leaf} in its observations. Use Box, Discrete, MultiDiscrete or MultiBinary"
            )
    sees, side = (
        (flatdim(seen[r]) for r in _ROLES) if isinstance(seen, Dict) else (flatdim(seen), 0)
    )
    if choices := _choices(actions)[1]:
        return Interface(sees, side=side, choices=tuple(choices))
    if isinstance(actions, Box) and actions.dtype.kind != "f":
        raise Unplayable(f"has a Box of whole numbers for actions, {actions}. Use MultiDiscrete")
    if not (isinstance(actions, Box) and actions.is_bounded() and flatdim(actions)):
        raise Unplayable(f"has {actions} for actions. Use Discrete, MultiDiscrete or a bounded Box")
    return Interface(sees, flatdim(actions), side)


def writer(space: Space[Any], vector: Singles, whole: bool = True) -> Callable[[Any], None]:
    """A function that writes an observation into `vector`, with each discrete part one-hot."""
    if isinstance(space, Dict | Tuple):
        members = {role: _members(space)[role] for role in _ROLES} if whole else _members(space)
        parts = np.split(vector, np.cumsum([flatdim(member) for member in members.values()]))
        writers = {k: writer(members[k], p, False) for k, p in zip(members, parts, strict=False)}

        def write_members(observation: Any) -> None:
            for key, write in writers.items():
                write(observation[key])

        return write_members
    if isinstance(space, Box | MultiBinary):
        shaped, shape = vector.reshape(space.shape), space.shape

        def write_numbers(observation: Any) -> None:
            # numpy would quietly repeat too few numbers.
            fits = getattr(observation, "shape", None) == shape
            shaped[...] = observation if fits else np.reshape(observation, shape)

        return write_numbers
    starts, counts = _choices(space)
    offsets = np.cumsum([0, *counts]).tolist()
    places = [
        {start + value: offset + value for value in range(count)}
        for start, count, offset in zip(starts, counts, offsets, strict=False)
    ]

    def write_one_hot(observation: Any) -> None:
        vector.fill(0)
        for place, value in zip(places, np.asarray(observation).ravel().tolist(), strict=True):
            if value not in place:
                raise ValueError(f"the observation {observation} is not in {space}")
            vector[place[value]] = 1

    return write_one_hot


def reader(space: Space[Any], vector: Singles) -> Callable[[], Any]:
    """A function that gives the action in `vector`, already clipped, as a member of the space."""
    shaped, (starts, counts) = vector.reshape(space.shape or ()), _choices(space)
    if isinstance(space, Discrete):
        options = list(np.array(range(starts[0], starts[0] + counts[0]), space.dtype))
        return lambda: options[int(vector.item())]
    if not isinstance(space, Box):
        first = np.reshape(starts, shaped.shape)
        return lambda: (shaped.astype(np.int64) + first).astype(space.dtype)
    if space.dtype == np.float32:
        return shaped.copy
    # Rounded to float32, a bound may lie just outside the space.
    return lambda: np.asarray(shaped.astype(space.dtype).clip(space.low, space.high))


def as_meaning(value: Any) -> list[Any] | dict[str, Any]:
    """A list of attributes, or a dict if they have names: `place` of two gives place_1, place_2."""
    if not isinstance(value, Mapping):
        return _flat(value)
    parts = {name: _flat(part) for name, part in value.items()}
    return {
        f"{name}_{place}" if len(items) > 1 else str(name): item
        for name, items in parts.items()
        for place, item in enumerate(items, 1)
    }


def _flat(value: Any) -> list[Any]:
    if type(value) in (int, float, str):
        return [value]
    if isinstance(value, Mapping):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list | tuple):
        return [item for member in value for item in _flat(member)]
    array = np.asarray(value).ravel()
    items: list[Any] = array.tolist()
    return items if array.dtype.kind in "biuf" else list(map(str, items))
