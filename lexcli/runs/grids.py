"""The values that one setting takes in a sweep: `10`, `1,10,100` or `LOW:HIGH:POINTS[:linear]`."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import SettingError
from lexcli.core.settings import Keyword, Number, Parameter, Value

_TEXT = (str, np.str_)  # Not their subclasses, which are values that are already parsed.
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


def linear_sweep(low: float, high: float, points: int, whole: bool = False) -> list[Value]:
    """`points` evenly spaced values from `low` to `high`, worked out in decimals."""
    first, span = Decimal(repr(low)), Decimal(repr(high)) - Decimal(repr(low))
    values = [first + span * place / (points - 1) for place in range(1, points - 1)]
    return [low, *(math.floor(x) if whole else float(f"{x:.12g}") for x in values), high]


def _twelve_digits(values: Floats) -> Floats:
    """So 0.01 is not 0.010000000000000004, and a value is alike on any machine and in any grid."""
    scale = _POWERS_OF_TEN[np.clip(11 - np.floor(np.log10(values)).astype(int), 0, 308)]
    rounded: Floats = np.round(values * scale) / scale
    return rounded


def parse_values(parameter: Parameter, given: object) -> list[Value]:
    """The checked values that `given` stands for: a value, a collection of them, or their text."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    values = [
        value
        for item in (given if several else [given])  # type: ignore[attr-defined]
        for value in (_parse(parameter, item) if type(item) in _TEXT else [parameter.check(item)])
    ]
    if not 1 <= len(values) <= MOST_POINTS:
        raise SettingError(
            parameter.name, f"takes 1 to {MOST_POINTS:,} values, not {len(values):,}"
        )
    return values


def _parse(parameter: Parameter, text: str) -> list[Value]:
    parts = [part.strip().replace("\\,", ",") for part in re.split(r"(?<!\\),", text)]
    numeric = isinstance(parameter, Number | Keyword)
    if numeric and any(re.fullmatch(r"0\d+", part) for part in parts[1:]):
        raise SettingError(
            parameter.name,
            f"commas separate values, so {text[:40]!r} is unclear; write 1000 or 0.05",
        )
    return [value for part in parts for value in _parse_part(parameter, part)]


def _parse_part(parameter: Parameter, part: str) -> list[Value]:
    if isinstance(parameter, Keyword) and re.fullmatch(r"([-+.\de]+:){2}\d+(:linear)?", part):
        ends = list(map(parameter.check, part.split(":")[:2]))
        number = Number(name=parameter.name, default=0, help="", least=-1e300, most=1e300)
        values = _parse_part(number, part)
        whole = set(map(type, ends)) == {int} and all(x == int(x) for x in values)  # type: ignore[arg-type]
        return [int(value) for value in values] if whole else values  # type: ignore[arg-type]
    if ":" not in part or not isinstance(parameter, Number):
        return [parameter.check(part)]
    pieces, linear = part.removesuffix(":linear").split(":"), part.endswith(":linear")
    counter = Number(default=2, help="", least=2, most=MOST_POINTS, whole=True)
    try:
        (points,) = map(counter.check, pieces[2:])
    except ValueError:
        raise SettingError(
            parameter.name,
            f"a sweep is LOW:HIGH:POINTS with 2 to {MOST_POINTS:,} points, such as 1:1000:50 or"
            f" 0:1:5:linear, not {part[:40]!r}",
        ) from None
    low, high = map(parameter.check, pieces[:2])
    if not linear and min(low, high) <= 0:
        raise SettingError(
            parameter.name,
            f"a sweep is logarithmic, so its ends must be above 0; write {part}:linear for even"
            " steps, or list a zero apart, as in 0,1:1000:50",
        )
    return (linear_sweep if linear else logarithmic_sweep)(low, high, points, parameter.whole)
