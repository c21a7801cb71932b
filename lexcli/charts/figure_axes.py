"""The ticks of a figure's axes, and the room that their names take. Lengths are in points."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import Formatter, Locator, NullLocator

from lexcli.charts.figure_text import LEADING, SMALLEST, TICK, plain, shortened, width_of
from lexcli.charts.scales import Scale, tick_names

TICK_ROOM = 6
"""A tick, and the gap before its name."""
_LONGEST_NAME = 130


class Names(NamedTuple):
    """An axis's own ticks, as many as fit."""

    ticks: list[tuple[float, str]]
    size: float
    upright: bool


class _RoundNumbers(Locator):
    """Follows the limits, for a user who changes them."""

    def __init__(self, scale: Scale, most: int) -> None:
        self.scale, self.most = scale, most

    def __call__(self) -> list[float]:
        axis: Any = self.axis
        return self.scale.within(*axis.get_view_interval()).tick_values(self.most)


class _PlainNumbers(Formatter):
    def __init__(self, log: bool) -> None:
        self.log = log

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        return tick_names(values, self.log, typeset=True)


def set_scale(axes: Any, name: str, scale: Scale, length: float, room: float = math.inf) -> None:
    """Give the x or y axis its limits and ticks. `room` bounds the length of a name."""
    axis = getattr(axes, f"{name}axis")
    if scale.axis.log:
        getattr(axes, f"set_{name}scale")("log")
    axis.set_minor_locator(NullLocator())
    if scale.axis.ticks is None:
        axis.set_major_locator(_RoundNumbers(scale, _most_ticks(scale, name, length)))
        axis.set_major_formatter(_PlainNumbers(scale.axis.log))
    else:
        ticks, size, upright = _names(scale, name, length, room)
        axis.set_tick_params(labelsize=size, labelrotation=90 if upright else 0)
        places, names = [place for place, _ in ticks], [plain(text) for _, text in ticks]
        axis.set_ticks(scale.value(places), names)
    getattr(axes, f"set_{name}lim")(scale.limits)


def depth_of_names(scale: Scale, name: str, length: float, room: float = math.inf) -> float:
    """How far the names of the ticks reach out from the axis."""
    if scale.axis.ticks is None:
        ticks = [tick for most in (3, 8) for tick in scale.ticks(most, typeset=True)]
        names = Names(ticks, TICK, upright=False)
    else:
        names = _names(scale, name, length, room)
    if not names.ticks:
        return 0
    if name == "x" and not names.upright:
        return TICK_ROOM + LEADING * names.size
    return TICK_ROOM + max(width_of(text, names.size) for _, text in names.ticks)


def _most_ticks(scale: Scale, name: str, length: float) -> int:
    if name == "y":
        return int(min(length / 20, 8))
    widest = max((width_of(text, TICK) for _, text in scale.ticks(6, typeset=True)), default=0)
    gap = np.diff(scale.place(scale.marks)).min() if len(scale.marks) > 1 else 0
    if gap > 0.1 and gap * length >= max(width_of(f"{at:g}", TICK) for at in scale.marks) + 3:
        return 9  # The swept values fit, closer though they may be than round numbers would.
    return int(min(length / (max(widest, 12) + 12), 9))


def _names(scale: Scale, name: str, length: float, room: float) -> Names:
    room = min(room, _LONGEST_NAME)
    ticks = sorted(scale.ticks(0), reverse=scale.high < scale.low)
    pitch = length * np.abs(np.diff([place for place, _ in ticks])).min(initial=1)
    if name == "x" and all(width_of(text, TICK) + 3 <= pitch for _, text in ticks):
        return Names(ticks, TICK, upright=False)
    if name == "x" and _are_rising_numbers([text for _, text in ticks]):
        # A reader can tell what lies between numbers, so they are skipped sooner than turned.
        stride = math.ceil((max(width_of(text, TICK) for _, text in ticks) + 3) / max(pitch, 1e-9))
        if stride < len(ticks):
            return Names(ticks[::stride], TICK, upright=False)
    size = float(np.clip(pitch / 1.1, SMALLEST, TICK))
    kept: list[tuple[float, str]] = []
    for place, text in ticks:
        if not kept or abs(place - kept[-1][0]) * length >= size:
            kept.append((place, shortened(text, size, room)))
    narrow = all(width_of(text, size) + 1 <= pitch for _, text in kept)
    return Names(kept, size, upright=name == "x" and not narrow)


def _are_rising_numbers(names: Sequence[str]) -> bool:
    try:
        return bool((np.diff([float(name) for name in names]) > 0).all())
    except ValueError:
        return False
