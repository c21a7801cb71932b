"""Where an arrow key takes a number."""

import math

from lexcli.core.settings import Number

_ROUND = (1, 1.5, 2, 3, 5, 7)


def step(parameter: Number, value: float, direction: int, stride: float | None = None) -> float:
    """The next valid value up or down: a multiple of `stride`, or else a round number."""
    if stride is None and parameter.most <= 1:
        stride = 0.05
    if stride is not None:
        rungs = [round((round(value / stride) + offset) * stride, 9) for offset in (-1, 0, 1)]
    elif parameter.whole and (parameter.default or 0) > 2 and parameter.default.bit_count() == 1:
        rungs = [2**power for power in range(40)]
    else:
        power = math.floor(math.log10(value)) if value else 0 if parameter.whole else -2
        rungs = [float(f"{digit}e{power + offset}") for offset in (-1, 0, 1) for digit in _ROUND]
        rungs = [rung for rung in rungs if value or rung >= 10**power]
    beyond = [
        rung
        for rung in (*rungs, parameter.least, parameter.most)
        if (rung - value) * direction > 0
        and parameter.least <= rung <= parameter.most
        and not (parameter.whole and rung % 1)
        and not (parameter.excludes_least and rung == parameter.least)
    ]
    return min(beyond, key=lambda rung: abs(rung - value), default=value)
