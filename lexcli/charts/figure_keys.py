"""Legends, direct labels and colour bars, each outside the data. Lengths are in points."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.patches import Patch

from lexcli.charts.crowding import series_names
from lexcli.charts.figure_axes import set_scale
from lexcli.charts.figure_grids import colour_map
from lexcli.charts.figure_text import LABEL, TICK, height_of, plain, shortened, width_of, wrapped
from lexcli.charts.groups import ColourBar, Framed
from lexcli.charts.model import Layer, Line, Means, Plot
from lexcli.charts.palette import SERIES_COUNT, series_style

BAR_THICKNESS, BAR_ROOM = 7, 40
_KEY, _KEY_GAP, _COLUMN_GAP, _ROW_GAP = 2.2, 0.5, 1.4, 0.35
"""In font sizes, as matplotlib takes them."""
_END_SIZE, _END_PITCH, _LEAD = 6.5, 7.2, 9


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
        self.width -= _COLUMN_GAP * TICK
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


class EndLabels:
    """The name of each curve at its end, where there are too many to match with a legend."""

    def __init__(self, panel: Framed, curves: Sequence[Layer], room: float) -> None:
        self.curves, self._ends = [], []
        for curve in curves:
            places = np.column_stack([panel.x.place(curve.x), panel.y.place(curve.y)])
            if len(seen := places[((places >= 0) & (places <= 1)).all(axis=1)]):
                self.curves.append(curve)
                self._ends.append(seen[seen[:, 0].argmax()])
        self._texts = [shortened(curve.label, _END_SIZE, room) for curve in self.curves]
        self.width = max((_LEAD + width_of(text, _END_SIZE) for text in self._texts), default=0)
        self.height = _END_PITCH * len(self.curves)

    def draw(self, axes: Any, width: float, height: float) -> None:
        order = np.argsort([up for _, up in self._ends])
        steps = min(_END_PITCH / height, 1 / max(len(order), 1)) * np.arange(len(order))
        # Pushed apart upwards and downwards, and the mean of the two, which keeps them apart.
        slack = np.array([self._ends[n][1] for n in order]) - steps
        up, down = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
        levels = ((up + down) / 2).clip(0, 1 - steps.max(initial=0)) + steps
        for n, level in zip(order, levels, strict=True):
            colour = series_style(self.curves[n].style).colour
            leader = {"arrowstyle": "-", "lw": 0.4, "color": colour, "relpos": (0, 0.5)}
            axes.annotate(
                *(plain(self._texts[n]), self._ends[n], (1 + _LEAD / width, level)),
                arrowprops=leader | {"shrinkA": 1, "shrinkB": 1.5, "patchA": None},
                **{"xycoords": "axes fraction", "size": _END_SIZE, "va": "center"},
            )


def end_labels(panels: Sequence[Framed], room: float) -> list[EndLabels]:
    """Those of each panel, which are empty unless one of them is crowded."""

    def named_curves(panel: Framed) -> list[Layer]:
        layers = panel.chart.layers if isinstance(panel.chart, Plot) else ()
        named = series_names(layers).items()
        return [x for x in layers if isinstance(x, Line | Means) and (x.style, x.label) in named]

    crowded = max(len(named_curves(panel)) for panel in panels) > SERIES_COUNT
    return [EndLabels(panel, named_curves(panel) if crowded else (), room) for panel in panels]


def draw_colour_bar(axes: Any, bar: ColourBar, length: float, room: float) -> None:
    norm = (LogNorm if bar.scale.axis.log else Normalize)(*bar.scale.limits)
    drawn = axes.figure.colorbar(
        ScalarMappable(norm, colour_map(bar.colours)), axes, orientation="horizontal"
    )
    drawn.outline.set_visible(False)
    set_scale(axes, "x", bar.scale, length)
    axes.set_xlabel(plain(wrapped(bar.scale.axis.label, LABEL, room, 1)), labelpad=2)
