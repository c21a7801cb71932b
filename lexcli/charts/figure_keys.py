"""Legends and colour bars, each with room of its own outside the data. Lengths are in points."""

import math
from collections.abc import Mapping
from typing import Any

from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Patch

from lexcli.charts.figure_axes import set_scale
from lexcli.charts.figure_grids import colour_map
from lexcli.charts.figure_text import LABEL, TICK, height_of, plain, width_of, wrapped
from lexcli.charts.groups import ColourBar

BAR_THICKNESS, BAR_ROOM = 7, 40
_KEY, _KEY_GAP, _COLUMN_GAP, _ROW_GAP = 2.2, 0.5, 1.4, 0.35
"""In font sizes, as matplotlib takes them."""


class Legend:
    """Keys in as few rows as fit a width."""

    def __init__(self, keys: Mapping[str, Any], width: float, title: str = "") -> None:
        if title and keys:  # On a line of its own, it would pass for the x axis's label.
            keys = {f"{title}:": Patch(visible=False), **keys}
        self.artists = list(keys.values())
        beside = (_KEY + _KEY_GAP) * TICK
        self.labels = [wrapped(label, TICK, width - beside, 2) for label in keys]
        widths = [beside + width_of(label, TICK) + _COLUMN_GAP * TICK for label in self.labels]
        self.columns = 1
        for rows in range(len(keys), 0, -1):
            columns = math.ceil(len(keys) / rows)
            if sum(map(max, _split(widths, columns))) <= width + _COLUMN_GAP * TICK:
                self.columns = columns
        self.width = sum(max(column, default=0) for column in _split(widths, self.columns))
        heights = [height_of(label, TICK) + 0.2 * TICK for label in self.labels]
        self.height = max(map(sum, _split(heights, self.columns)))

    def draw(self, parent: Any, **place: Any) -> None:
        if self.labels:
            parent.legend(
                self.artists,
                list(map(plain, self.labels)),
                ncols=self.columns,
                **{"fontsize": TICK, "frameon": False},
                **{"handlelength": _KEY, "handletextpad": _KEY_GAP, "columnspacing": _COLUMN_GAP},
                **{"labelspacing": _ROW_GAP, "borderpad": 0, "borderaxespad": 0},
                **place,
            )


def _split(values: list[float], columns: int) -> list[list[float]]:
    """As matplotlib fills a legend: down each column, the longer ones first."""
    rows, longer = divmod(len(values), columns)
    starts = [column * rows + min(column, longer) for column in range(columns + 1)]
    return [values[starts[column] : starts[column + 1]] for column in range(columns)]


def draw_colour_bar(axes: Any, bar: ColourBar, length: float, room: float) -> None:
    norm = (LogNorm if bar.scale.axis.log else Normalize)(*bar.scale.limits)
    drawn = axes.figure.colorbar(
        ScalarMappable(norm, colour_map(bar.colours)), axes, orientation="horizontal"
    )
    drawn.outline.set_visible(False)
    set_scale(axes, "x", bar.scale, length)
    axes.set_xlabel(plain(wrapped(bar.scale.axis.label, LABEL, room, 1)), labelpad=2)
