"""Draw heat maps, grids of messages and region maps with matplotlib. Lengths are in points."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from lexcli.charts.figure_text import SMALLEST, TICK, plain, width_of
from lexcli.charts.model import Heatmap, MessageGrid, Panel, RegionMap, Tree
from lexcli.charts.palette import DIVERGING, MISSING, SEQUENTIAL, ink_on, region_colour
from lexcli.charts.trees import joins
from lexcli.core.arrays import Floats

MOST_CELL_TEXTS = 1200
_OUTLINE: dict[str, Any] = {"facecolor": "none", "edgecolor": "black", "linewidth": 1}
_CROSS: dict[str, Any] = {"color": "#b2182b", "mec": "white", "mew": 0.5, "marker": "X", "ls": ""}
_GAP = 0.14
"""Between messages, as a share of a cell."""


def colour_map(colours: tuple[str, ...]) -> Any:
    return LinearSegmentedColormap.from_list("", colours).with_extremes(bad=MISSING)


def grid_keys(panel: Panel) -> dict[str, Any]:
    """What a legend must explain, with the artist that stands for it."""
    if isinstance(panel, Heatmap) and np.isnan(np.asarray(panel.values, float)).any():
        return {panel.missing: Patch(color=MISSING, linewidth=0)}
    keys: dict[str, Any] = {}
    if isinstance(panel, MessageGrid):
        if _cells(panel.marked):
            keys[panel.marked_label] = Patch(**_OUTLINE)
        if _cells(panel.crossed):
            keys[panel.crossed_label] = Line2D([], [], **_CROSS)
    return keys


def draw_heatmap(axes: Any, heatmap: Heatmap, size: Floats) -> None:
    values = np.asarray(heatmap.values, float)
    assert heatmap.limits
    low, high = heatmap.limits
    colours = colour_map(DIVERGING if heatmap.diverging else SEQUENTIAL)
    # Enlarging the values takes far less memory than enlarging their colours.
    pixels = {"aspect": "auto", "interpolation": "none", "interpolation_stage": "data"}
    image = axes.imshow(values.clip(low, high), colours, vmin=low, vmax=high, **pixels)
    if heatmap.texts is not None:
        texts = [
            (column, row, text, to_hex(image.to_rgba(values[row, column])))
            for row, line in enumerate(heatmap.texts)
            for column, text in enumerate(line)
            if text
        ]
        _write_cells(axes, texts, size / values.shape[::-1])
    _unframe(axes)


def draw_tree(axes: Any, tree: Tree) -> None:
    path = []
    for first, second, joined in joins(tree):
        path += [first, (joined.height, first.row), (joined.height, second.row), second]
        path.append((np.nan, np.nan))
    axes.plot(*np.reshape(path, (-1, 2)).T, color="#444444", linewidth=0.7)
    axes.set(yticks=[], ylim=(len(tree.leaves) - 0.5, -0.5))
    axes.spines.left.set_visible(False)


def draw_messages(axes: Any, grid: MessageGrid, size: Floats) -> None:
    symbols = np.asarray(grid.symbols)
    rows, columns, length = symbols.shape
    # The mesh has a blank stripe after each message, and after each row.
    x = np.arange(columns)[:, None] + np.linspace(-1, 1, length + 1) * (1 - _GAP) / 2
    y = np.arange(rows)[:, None] + np.array([-1, 1]) * (1 - _GAP) / 2
    cells = np.full((rows, 2, columns, length + 1), -1)
    cells[:, 0, :, :length] = symbols
    paint = _painted(cells.reshape(2 * rows, -1)[:-1, :-1])
    axes.pcolormesh(x.ravel(), y.ravel(), paint, rasterized=symbols.size > 5000)
    step = (1 - _GAP) / max(length, 1)
    if (symbols >= 0).sum() <= MOST_CELL_TEXTS:
        texts = [
            (x[column, place] + step / 2, row, str(symbols[row, column, place]), "#ffffff")
            for row, column, place in np.argwhere(symbols >= 0).tolist()
        ]
        _write_cells(axes, texts, size * [step / columns, 1 / rows])
    side = 1 - _GAP
    boxes = [Rectangle((x[c, 0], y[row, 0]), side, side) for row, c in _cells(grid.marked)]
    axes.add_collection(PatchCollection(boxes, **_OUTLINE))
    corners = [(x[column, -1], y[row, 0] + 0.2) for row, column in _cells(grid.crossed)]
    axes.plot(
        *np.reshape(corners, (-1, 2)).T, ms=min(6, 0.6 * size[1] / rows), clip_on=False, **_CROSS
    )
    _unframe(axes)


def draw_region_map(axes: Any, chart: RegionMap) -> None:
    extent = (-chart.extent, chart.extent) * 2
    axes.imshow(_painted(np.asarray(chart.regions)), extent=extent, interpolation="none")
    for arrow in chart.arrows:
        if arrow.dx or arrow.dy:
            tip = (arrow.x + arrow.dx, arrow.y + arrow.dy)
            shaft = {"arrowstyle": "->", "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", tip, (arrow.x, arrow.y), arrowprops=shaft, annotation_clip=False)
        # The name goes behind the arrow's tail.
        behind = -7 * np.array([arrow.dx, arrow.dy]) / (math.hypot(arrow.dx, arrow.dy) or 1)
        centred = {"textcoords": "offset points", "ha": "center", "va": "center", "size": 7}
        axes.annotate(plain(arrow.name), (arrow.x, arrow.y), behind, **centred)


def _cells(chosen: Any) -> list[list[int]]:
    return [] if chosen is None else list(np.argwhere(chosen).tolist())


def _painted(numbers: Any) -> Floats:
    """The colour of each number, and none for −1."""
    used, places = np.unique(numbers, return_inverse=True)
    colours = [to_rgba(region_colour(n) if n >= 0 else "none") for n in used.tolist()]
    return np.array(colours)[places]


def _write_cells(axes: Any, texts: Sequence[tuple[float, float, str, str]], cell: Floats) -> None:
    """Texts at (x, y) on their colours: all of them, or none if they would be too small to read."""
    if not 0 < len(texts) <= MOST_CELL_TEXTS:
        return
    widest = max(width_of(text, 1) for _, _, text, _ in texts)
    size = min(TICK, 0.9 * cell[0] / widest, cell[1] / 1.2)
    if size >= SMALLEST:
        for x, y, text, ground in texts:
            axes.text(x, y, plain(text), size=size, color=ink_on(ground), ha="center", va="center")


def _unframe(axes: Any) -> None:
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
