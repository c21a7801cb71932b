"""The values that one setting takes in a sweep: `10`, `1,10,100` or `LOW:HIGH:POINTS`."""

import math
import re
from collections.abc import Iterable

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import SettingError
from lexcli.core.settings import Choice, Number, Parameter, Value

MOST_POINTS = 10**6
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(309)])


def logarithmic_sweep(low: float, high: float, points: int, whole: bool = False) -> list[Value]:
    """The paper's LS: `points` values from `low` to `high`, evenly spaced in the logarithm."""
    values = low * np.exp(np.arange(points) * ((math.log(high) - math.log(low)) / (points - 1)))
    # Rounding error must not floor 16 to 15.
    values = np.floor(values * (1 + 2e-14)) if whole else _twelve_digits(values)
    values = np.clip(values, min(low, high), max(low, high))
    values[0], values[-1] = low, high
    listed: list[Value] = values.astype(int if whole else float).tolist()
    return listed


def _twelve_digits(values: Floats) -> Floats:
    """So 0.01 is not 0.010000000000000004, and a value is alike on any machine and in any grid."""
    scale = _POWERS_OF_TEN[np.clip(11 - np.floor(np.log10(values)).astype(int), 0, 308)]
    rounded: Floats = np.round(values * scale) / scale
    return rounded


def parse_values(parameter: Parameter, given: object) -> list[Value]:
    """The checked values that `given` stands for: a value, a collection of them, or their text."""
    if isinstance(given, str) and isinstance(parameter, Number | Choice):
        parts = [part.strip() for part in given.split(",")]
        if isinstance(parameter, Number) and any(re.fullmatch(r"0\d+", p) for p in parts[1:]):
            raise SettingError(
                parameter.name,
                f"commas separate values, so {given[:40]!r} is unclear; write 1000 or 0.05",
            )
        values = [value for part in parts for value in _parse_part(parameter, part)]
    elif isinstance(given, Iterable) and not isinstance(given, str):
        values = [parameter.check(value) for value in given]
    else:
        values = [parameter.check(given)]
    if not 1 <= len(values) <= MOST_POINTS:
        raise SettingError(
            parameter.name, f"takes 1 to {MOST_POINTS:,} values, not {len(values):,}"
        )
    return values


def _parse_part(parameter: Parameter, part: str) -> list[Value]:
    if ":" not in part or not isinstance(parameter, Number):
        return [parameter.check(part)]
    pieces = part.split(":")
    counter = Number(default=2, help="", least=2, most=MOST_POINTS, whole=True)
    try:
        (points,) = map(counter.check, pieces[2:])
    except ValueError:
        raise SettingError(
            parameter.name,
            f"a sweep is LOW:HIGH:POINTS with 2 to {MOST_POINTS:,} points, such as 1:1000:50,"
            f" not {part[:40]!r}",
        ) from None
    low, high = map(parameter.check, pieces[:2])
    if min(low, high) <= 0:
        raise SettingError(
            parameter.name,
            f"a sweep is logarithmic, so its ends must be above 0, not {part!r};"
            " list a zero apart, as in 0,1:1000:50",
        )
    return logarithmic_sweep(low, high, points, parameter.whole)
