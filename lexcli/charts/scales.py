"""An axis's range, and its ticks at round numbers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from lexcli.charts.model import Axis, Band, Bars, Estimates, Intervals, Layer, Points
from lexcli.core.arrays import Floats
from lexcli.core.errors import InputError
from lexcli.core.text import printable

_MOST_MARKS = 10
_LARGEST = 1e290  # Past it, the arithmetic of margins and ticks overflows.
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Scale:
    """Maps an axis's values to 0 … 1. `low` and `high` are logarithms on a log axis."""

    axis: Axis
    low: float
    high: float
    whole: bool = False
    """Whether the data are whole numbers, so that ticks must be too."""
    marks: tuple[float, ...] = ()
    """The few plain values of a swept setting, which make the best ticks."""

    @classmethod
    def fit(cls, axis: Axis, data: Iterable[ArrayLike], grounded: bool = False) -> "Scale":
        """The axis's own limits, or else the data's with a margin (none at a `grounded` zero)."""
        if axis.limits is not None:
            low, high = _straighten(axis, axis.limits).tolist()
            if math.isfinite(high - low) and low != high:
                return cls(axis, low, high)
        values = _straighten(axis, _gathered(data))
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
        if max(-low, high) > (290 if axis.log else _LARGEST):
            raise InputError(f"{axis.label or 'an axis'} has values too far from 1 to draw")
        margin = 0.04 * (high - low) if high - low > 1e-9 * abs(high) else 0.05 * abs(high) or 0.5
        whole = not axis.log and high - low > 1 and bool((values % 1 == 0).all())
        return cls(axis, low if grounded and low == 0 else low - margin, high + margin, whole)

    @property
    def limits(self) -> tuple[float, float]:
        return float(self.value(0)), float(self.value(1))

    def within(self, low: float, high: float) -> "Scale":
        low, high = _straighten(self.axis, [low, high]).tolist()
        return replace(self, low=low, high=high)

    def place(self, values: ArrayLike) -> Floats:
        return (_straighten(self.axis, values) - self.low) / (self.high - self.low)

    def value(self, places: ArrayLike) -> Floats:
        straight = self.low + np.asarray(places, float) * (self.high - self.low)
        return np.asarray(10**straight if self.axis.log else straight)

    def tick_values(self, most: int) -> list[float]:
        """About `most` round numbers."""
        low, high = sorted((self.low, self.high))
        if self.marks and np.abs(np.diff(self.place(self.marks))).min(initial=1) * most > 0.7:
            values = list(self.marks)
        elif self.axis.log and high - low > 0.8:
            values = _powers(low, high, most)
        else:
            values = _round_numbers(min(self.limits), max(self.limits), most, self.whole)
        return [value for value in values if self._shows(value)]

    def ticks(self, most: int, typeset: bool = False) -> list[tuple[float, str]]:
        """The places of about `most` ticks, or of all the axis's own, with their names."""
        if self.axis.ticks is None:
            values = self.tick_values(most)
            named = list(zip(values, tick_names(values, self.axis.log, typeset), strict=True))
        else:
            named = [(at, printable(name)) for at, name in self.axis.ticks if self._shows(at)]
        return [(float(self.place(value)), name) for value, name in named]

    def _shows(self, value: float) -> bool:
        return bool(-1e-9 <= self.place(value) <= 1 + 1e-9)


def fit_x(axis: Axis, layers: Sequence[Layer]) -> Scale:
    data = [layer.x for layer in layers] + _interval_ends(layers, horizontal=True)
    for bars in (layer for layer in layers if isinstance(layer, Bars)):
        x = np.asarray(bars.x, float)
        data += [x - bar_spacing(x) / 2, x + bar_spacing(x) / 2]
    scale = Scale.fit(axis, data)
    if any(isinstance(layer, Intervals) and layer.horizontal for layer in layers):
        return scale
    if any(isinstance(layer, Bars) for layer in layers):
        return replace(scale, whole=Scale.fit(axis, [layer.x for layer in layers]).whole)
    if any(isinstance(layer, Intervals) for layer in layers) and axis.limits is None:
        room = 0.05 * (scale.high - scale.low)  # For series set side by side.
        scale = replace(scale, low=scale.low - room, high=scale.high + room)
    return replace(scale, marks=_marks(scale, layers))


def fit_y(axis: Axis, layers: Sequence[Layer]) -> Scale:
    data = [layer.y for layer in layers] + [b.high for b in layers if isinstance(b, Band)]
    data += _interval_ends(layers, horizontal=False)
    grounded = any(isinstance(layer, Bars) for layer in layers)
    return Scale.fit(axis, [*data, [0]] if grounded else data, grounded)


def bar_spacing(x: Floats) -> float:
    return float(abs(x[1] - x[0])) if len(x) > 1 else 1.0


def tick_names(values: Sequence[float], log: bool, typeset: bool = False) -> list[str]:
    """Plain numbers where all are short, and otherwise one notation for the whole axis."""
    sizes = [abs(value) for value in values if value] or [1]
    are_round = all(size % 1000 == 0 or (log and 0.1 <= size < 1000) for size in sizes)
    if 1e4 <= max(sizes) < 1e9 and are_round:
        names = [_abridged(value, value if log else max(sizes) / 2) for value in values]
    elif min(sizes) > 0.99e-4 and max(sizes) < (1e9 if min(sizes) >= 1 or not log else 1e5):
        names = [f"{value + 0.0:.12g}" for value in values]
    else:
        names = [_scientific(value, typeset) if value else "0" for value in values]
    return [name.replace("-", "−") for name in names] if typeset else names


def _abridged(value: float, magnitude: float) -> str:
    unit, letter = (1e6, "M") if magnitude >= 1e6 else (1e3, "k") if magnitude >= 1e3 else (1, "")
    return f"{value / unit:.12g}{letter}" if value else "0"


def _scientific(value: float, typeset: bool) -> str:
    digits, power = f"{value:.9e}".split("e")
    digits, power = f"{float(digits):.10g}", str(int(power))
    if not typeset:
        return f"{digits}e{power}"
    return ("10" if digits == "1" else f"{digits}×10") + power.translate(_RAISED)


def _gathered(data: Iterable[ArrayLike]) -> Floats:
    return np.concatenate([[], *(np.asarray(part, float).ravel() for part in data)])


def _interval_ends(layers: Sequence[Layer], horizontal: bool) -> list[ArrayLike]:
    return [
        end
        for layer in layers
        if isinstance(layer, Estimates) and getattr(layer, "horizontal", False) == horizontal
        for end in (layer.low, layer.high)
    ]


def _marks(scale: Scale, layers: Sequence[Layer]) -> tuple[float, ...]:
    x = np.unique(_gathered(each.x for each in layers if isinstance(each, Points | Estimates)))
    x = x[np.isfinite(scale.place(x))]
    if not 0 < len(x) <= _MOST_MARKS or any(value != float(f"{value:.4g}") for value in x):
        return ()
    plain = all(value % 1 == 0 or value == float(f"{value:.3g}") for value in x)
    alone = len(x) == 1 and len(np.unique(_gathered(layer.x for layer in layers))) == 1
    return tuple(x.tolist()) if plain and (alone or np.ptp(scale.place(x)) > 0.7) else ()


def _straighten(axis: Axis, values: ArrayLike) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(np.asarray(values, float)) if axis.log else np.asarray(values, float)


def _round_numbers(low: float, high: float, most: int, whole: bool) -> list[float]:
    least_step = max((high - low) / max(most, 2), 1 if whole and high - low > 2 else 1e-300)
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= least_step)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    if last <= first and most < 20:  # One tick gives no scale.
        return _round_numbers(low, high, most + 1, whole)
    return [n * step for n in range(first, last + 1)]


def _powers(low: float, high: float, most: int) -> list[float]:
    first, last = math.ceil(low - 1e-9), math.floor(high + 1e-9)
    if last <= first or 3 * (high - low) <= most + 1:
        values = [n * 10.0**power for power in range(first - 1, last + 1) for n in (1, 2, 5)]
        values = [value for value in values if low - 1e-9 <= math.log10(value) <= high + 1e-9]
        return values[:: math.ceil(len(values) / (max(most, 2) + 1))]
    stride = math.ceil((high - low) / max(most, 2))
    powers = [power for power in range(first, last + 1) if power % stride == 0]
    return [10.0**power for power in (powers if len(powers) > 1 else (first, last))]
