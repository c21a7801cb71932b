"""Colours and marks, shared by the terminal and figure files."""

from dataclasses import dataclass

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
SEQUENTIAL = ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154")
DIVERGING = ("#b2182b", "#ef8a62", "#f2f0ed", "#67a9cf", "#2166ac")


def series_style(number: int) -> SeriesStyle:
    return _GUIDE if number == GUIDE else _SERIES[number % SERIES_COUNT]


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
