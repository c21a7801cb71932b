"""An axis's range, and its ticks at round numbers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lexcli.charts.model import Axis, Band, Bars, Layer
from lexcli.core.arrays import Floats
from lexcli.core.text import printable


@dataclass(frozen=True)
class Scale:
    """Maps an axis's values to 0 … 1. `low` and `high` are logarithms on a log axis."""

    axis: Axis
    low: float
    high: float

    @classmethod
    def fit(cls, axis: Axis, data: Iterable[ArrayLike], grounded: bool = False) -> "Scale":
        """The axis's own limits, or else the data's with a margin (none at a `grounded` zero)."""
        if axis.limits is not None:
            low, high = _straighten(axis, axis.limits).tolist()
            if math.isfinite(high - low) and low != high:
                return cls(axis, low, high)
        values = np.concatenate([[], *(_straighten(axis, part).ravel() for part in data)])
        values = values[np.isfinite(values)]
        low, high = (values.min(), values.max()) if len(values) else (0, 1)
        margin = 0.03 * (high - low) if high - low > 1e-9 * abs(high) else 0.05 * abs(high) or 0.5
        return cls(axis, low if grounded and low == 0 else low - margin, high + margin)

    def place(self, values: ArrayLike) -> Floats:
        return (_straighten(self.axis, values) - self.low) / (self.high - self.low)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The places of about `most` ticks, or of all the axis's own, with their names."""
        low, high = sorted((self.low, self.high))
        if self.axis.ticks is not None:
            named = [(value, printable(name)) for value, name in self.axis.ticks]
        elif self.axis.log and high - low > 0.8:
            named = [(value, _power_name(value)) for value in _powers(low, high, most)]
        else:
            low, high = (10**low, 10**high) if self.axis.log else (low, high)
            named = [(value, _name(value)) for value in _round_numbers(low, high, most)]
        placed = [(float(self.place(value)), name) for value, name in named]
        return [(place, name) for place, name in placed if -1e-9 <= place <= 1 + 1e-9]


def fit_x(axis: Axis, layers: Sequence[Layer]) -> Scale:
    data = [layer.x for layer in layers]
    for bars in (layer for layer in layers if isinstance(layer, Bars)):
        x = np.asarray(bars.x, float)
        data += [x - bar_spacing(x) / 2, x + bar_spacing(x) / 2]
    return Scale.fit(axis, data)


def fit_y(axis: Axis, layers: Sequence[Layer]) -> Scale:
    data = [layer.y for layer in layers] + [b.high for b in layers if isinstance(b, Band)]
    grounded = any(isinstance(layer, Bars) for layer in layers)
    return Scale.fit(axis, [*data, [0]] if grounded else data, grounded)


def bar_spacing(x: Floats) -> float:
    return float(abs(x[1] - x[0])) if len(x) > 1 else 1.0


def _straighten(axis: Axis, values: ArrayLike) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(np.asarray(values, float)) if axis.log else np.asarray(values, float)


def _round_numbers(low: float, high: float, most: int) -> list[float]:
    least_step = (high - low) / max(most, 2)
    unit = 10.0 ** math.floor(math.log10(least_step))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= least_step)
    found = [n * step for n in range(math.ceil(low / step), math.floor(high / step + 1e-9) + 1)]
    return found if len(found) > 1 else _round_numbers(low, high, most + 1)  # One gives no scale.


def _powers(low: float, high: float, most: int) -> list[float]:
    multiples = (1, 2, 5) if 3 * (high - low) <= most + 1 else (1,)
    stride = max(math.ceil((high - low) / max(most, 2)), 1)
    powers = [power for power in range(math.floor(low), math.ceil(high) + 1) if power % stride == 0]
    return [multiple * 10.0**power for power in powers for multiple in multiples]


def _name(value: float) -> str:
    if value >= 1e4 and value == round(value, -3):
        return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k"
    return f"{value:.12g}"


def _power_name(value: float) -> str:
    if 1e-3 <= value <= 1e4:
        return f"{value:g}"
    digit, power = f"{value:.0e}".split("e")
    return f"{digit}e{int(power)}"
