"""Colours and marks, shared by the terminal and figure files."""

import colorsys
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from lexcli.charts.model import GUIDE
from lexcli.core.arrays import Floats, Integers


@dataclass(frozen=True)
class SeriesStyle:
    colour: str
    dot: str
    """One of a cloud of points in a terminal."""
    mark: str
    """A prominent point in a terminal."""
    marker: str
    dashes: str


# Mid-tones, which read on dark and light backgrounds, in hues that colour-blind readers tell apart.
_SERIES = (
    SeriesStyle("#2f8fd8", "•", "●", "o", "-"),
    SeriesStyle("#e07b00", "×", "▲", "^", "--"),
    SeriesStyle("#10a37a", "+", "■", "s", "-."),
    SeriesStyle("#cc5fa0", "∘", "◆", "D", ":"),
    SeriesStyle("#8d6fe0", "^", "▼", "v", "-"),
    SeriesStyle("#dc4b3e", "*", "★", "*", "--"),
    SeriesStyle("#a08c14", "=", "◀", "<", "-."),
    SeriesStyle("#17a5b8", "~", "▶", ">", ":"),
)
_GUIDE = SeriesStyle("#8a8a8a", "·", "×", "x", "--")
SERIES_COUNT = len(_SERIES)

REGIONS = (
    *("#7fb8e6", "#f5b062", "#72cfa8", "#e69ac4", "#b6a2ee", "#f08a7e", "#dcd068", "#74d3de"),
    *("#c9a27e", "#a9cf72", "#4f93cf", "#d98a2b", "#3fa77c", "#c76fa3", "#8f78d6", "#b8bcc2"),
)
SEQUENTIAL = ("#f7fbdc", "#a9dcb6", "#45b0c2", "#2b6fb0", "#1c2f7c")
DIVERGING = ("#b2182b", "#ef8a62", "#f2f0ed", "#67a9cf", "#2166ac")
RAMP = ("#e8a317", "#5ab552", "#1f9e9a", "#3b6fc4", "#7a3fb0")
"""For series in order. Unlike a heat map's scale, no part of it fades into a background."""
MISSING = "#a8a8a8"

BACKDROP = -2
"""The style of the other series, behind each of some small multiples."""
_FIRST_SHADE, _SHADES = -3, 256


def shade(share: float) -> int:
    """The style that lies this share of the way along `RAMP`."""
    return _FIRST_SHADE - round(share * (_SHADES - 1))


@cache
def series_style(number: int) -> SeriesStyle:
    """After the first eight, each round is darker or lighter, and pairs its marks anew."""
    if number in (GUIDE, BACKDROP):
        return _GUIDE if number == GUIDE else replace(_GUIDE, colour="#d8d8d8", dashes="-")
    if number < 0:
        return replace(_SERIES[0], colour=blend(RAMP, _SHADES)[_FIRST_SHADE - number])
    turn, place = divmod(number, SERIES_COUNT)
    hue = _SERIES[place].colour
    colour = blend((hue, "#000000" if turn % 2 else "#ffffff"), 6)[2] if turn % 3 else hue
    return replace(_SERIES[(place + turn) % SERIES_COUNT], colour=colour)


def region_colour(number: int) -> str:
    """A colour that dark text reads on. Past the chosen ones, hues step by the golden angle."""
    if number < len(REGIONS):
        return REGIONS[number]
    channels = colorsys.hls_to_rgb(number * 0.381966 % 1, 0.58 + 0.11 * (number % 3), 0.6)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on the colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return "#101010" if 0.3 * red + 0.59 * green + 0.11 * blue > 128 else "#ffffff"


def value_range(values: Floats, diverging: bool) -> tuple[float, float]:
    """The values at the two ends of a heat map's scale."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0, 0)
    if diverging:
        reach = max(-low, high) or 1
        return -reach, reach
    return low, high if high > low else low + 1


def blend(scale: tuple[str, ...], steps: int) -> list[str]:
    """`steps` colours, evenly spaced along a scale."""
    anchors = np.array([list(bytes.fromhex(colour[1:])) for colour in scale])
    places = np.linspace(0, len(scale) - 1, steps)
    channels = [np.interp(places, range(len(scale)), channel) for channel in anchors.T]
    rounded: Integers = np.round(channels).astype(int).T
    return ["#" + bytes(colour).hex() for colour in rounded.tolist()]
