"""Charts as a figure file for a paper, drawn by matplotlib."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from matplotlib.figure import Figure

from lexcli.charts.figure_files import BLANK_SEAL, FigureSize, sealed
from lexcli.charts.model import (
    GUIDE,
    Axis,
    Band,
    Bars,
    Chart,
    Heatmap,
    Layer,
    Line,
    Plot,
    Points,
    RegionMap,
)
from lexcli.charts.palette import DIVERGING, REGIONS, SEQUENTIAL, series_style, value_range
from lexcli.charts.scales import bar_spacing
from lexcli.core.outputs import replacing
from lexcli.core.progress import Progress, unwatched
from lexcli.core.text import printable

_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.fontsize": 8,
    "legend.framealpha": 0.7,
    "legend.edgecolor": "none",
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
    "svg.hashsalt": "lexcli",
    "text.usetex": False,
}
_MOST_VECTOR_POINTS = 5000
_MOST_NAMES = 70


def save_figure(
    charts: Sequence[Chart],
    path: Path,
    *,
    size: FigureSize | None = None,
    title: str | None = None,
    progress: Progress = unwatched,
) -> None:
    """Save the charts as panels of one PNG, SVG or PDF, as the extension says."""
    kind, file = path.suffix[1:].lower(), io.BytesIO()
    metadata = {"Software" if kind == "png" else "Creator": BLANK_SEAL}
    with matplotlib.rc_context(_STYLE):
        figure = make_figure(charts, size=size, title=title)
        figure.savefig(file, format=kind, dpi=200, metadata=metadata)
    with replacing(path) as draft:
        draft.write_bytes(sealed(file.getvalue()))
    progress(1, 1)


def make_figure(
    charts: Sequence[Chart], *, size: FigureSize | None = None, title: str | None = None
) -> Figure:
    columns = 2 if len(charts) == 4 else min(len(charts), 3)
    rows = math.ceil(len(charts) / columns)
    width, height = np.max([_inches(chart) for chart in charts], axis=0)
    with matplotlib.rc_context(_STYLE):
        wide, tall = size or (width * columns, None)
        figure = Figure((wide, tall or height * rows), layout="constrained")
        if title:
            figure.suptitle(_plain(title))
        for number, chart in enumerate(charts, 1):
            axes = figure.add_subplot(rows, columns, number)
            axes.set_title(_plain(chart.title), loc="left")
            if isinstance(chart, Plot):
                _draw_plot(axes, chart)
            elif isinstance(chart, Heatmap):
                _draw_heatmap(axes, chart)
            else:
                _draw_region_map(axes, chart)
    return figure


def _inches(chart: Chart) -> tuple[float, float]:
    if isinstance(chart, Heatmap):
        side = max(1.3 + 0.12 * min(len(chart.row_names), _MOST_NAMES), 3.6)
        return side + 1, side
    rows = chart.rows if isinstance(chart, Plot) else 0
    return 5, max(3.6, 1 + 0.12 * min(rows, _MOST_NAMES))


def _plain(text: str) -> str:
    """matplotlib reads text between dollar signs as mathematics."""
    return printable(text).replace("$", r"\$")


def _draw_plot(axes: Any, plot: Plot) -> None:
    keys = [(_draw_layer(axes, layer), layer.label) for layer in plot.layers]
    _set_axis(axes, "x", plot.x)
    if plot.top is not None:
        axes, below = axes.twiny(), axes
        below.set(zorder=1, facecolor="none")
        axes.spines.top.set_visible(True)
        keys += [(_draw_layer(axes, layer), layer.label) for layer in plot.top_layers]
        _set_axis(axes, "x", plot.top)
        axes = below
    _set_axis(axes, "y", plot.y)
    if labelled := [(artist, _plain(label)) for artist, label in keys if label]:
        # Finding the emptiest corner takes time for every point.
        crowded = sum(np.size(layer.x) for layer in plot.layers) > 10 * _MOST_VECTOR_POINTS
        axes.legend(*zip(*labelled, strict=True), loc="upper left" if crowded else "best")


def _set_axis(axes: Any, name: str, axis: Axis) -> None:
    axes.set(**{f"{name}label": _plain(axis.label)})
    if axis.log:
        axes.set(**{f"{name}scale": "log"})
    if axis.ticks is not None:
        _name_ticks(getattr(axes, f"{name}axis"), axis.ticks)
    if axis.limits is not None and axis.limits[0] != axis.limits[1]:
        axes.set(**{f"{name}lim": axis.limits})


def _name_ticks(axis: Any, ticks: Sequence[tuple[float, str]], **text: Any) -> None:
    shown = ticks[:: max(math.ceil(len(ticks) / _MOST_NAMES), 1)]
    size = 7 if len(shown) > 15 else 9
    axis.set_ticks([at for at, _ in shown], [_plain(name) for _, name in shown], size=size, **text)


def _draw_layer(axes: Any, layer: Layer) -> Any:
    x, y, style = np.asarray(layer.x, float), np.asarray(layer.y, float), series_style(layer.style)
    common = {"color": style.colour, "rasterized": len(x) > _MOST_VECTOR_POINTS}
    if isinstance(layer, Points):
        size, opacity = (6, 1) if layer.prominent else (4, 0.8) if len(x) < 100 else (2.8, 0.45)
        edge = 1 if layer.style == GUIDE else 0
        return axes.plot(x, y, style.marker, ms=size, mew=edge, alpha=opacity, **common)[0]
    if isinstance(layer, Line):
        width = 1 if layer.style == GUIDE else 1.6
        return axes.plot(x, y, linestyle=style.dashes, linewidth=width, **common)[0]
    if isinstance(layer, Bars):
        if len(x) <= 100:
            return axes.bar(x, y, 0.85 * bar_spacing(x), **common)
        # An artist for each bar would take minutes, and thousands are narrower than a pixel.
        starts = np.arange(0, len(x), math.ceil(len(x) / 2000))
        edges = np.append(x[starts], x[-1] + bar_spacing(x)) - bar_spacing(x) / 2
        tallest = np.maximum.reduceat(y, starts)
        return axes.stairs(tallest, edges, fill=True, linewidth=0.5, color=style.colour)
    if isinstance(layer, Band):
        return axes.fill_between(x, y, layer.high, alpha=0.25, linewidth=0, **common)
    for place, text in zip(zip(x, y, strict=True), layer.texts, strict=True):
        axes.annotate(_plain(text), place, (4, 4), textcoords="offset points", size=8)
    return None


def _draw_heatmap(axes: Any, heatmap: Heatmap) -> None:
    values = np.asarray(heatmap.values, float)
    low, high = value_range(values, heatmap.diverging)
    scale = LinearSegmentedColormap.from_list("", DIVERGING if heatmap.diverging else SEQUENTIAL)
    image = axes.imshow(values, cmap=scale, vmin=low, vmax=high, interpolation="nearest")
    axes.figure.colorbar(image, label=_plain(heatmap.value_label), shrink=0.7)
    _name_ticks(axes.yaxis, list(enumerate(heatmap.row_names)))
    _name_ticks(axes.xaxis, list(enumerate(heatmap.column_names)), rotation=90)
    axes.set(xlabel=_plain(heatmap.column_label), ylabel=_plain(heatmap.row_label))


def _draw_region_map(axes: Any, chart: RegionMap) -> None:
    regions = np.ma.masked_less(np.asarray(chart.regions), 0) % len(REGIONS)
    axes.imshow(
        regions,
        cmap=ListedColormap(REGIONS),
        vmin=-0.5,
        vmax=len(REGIONS) - 0.5,
        extent=(-chart.extent, chart.extent) * 2,
        interpolation="nearest",
    )
    for arrow in chart.arrows:
        if arrow.dx or arrow.dy:
            tip = (arrow.x + arrow.dx, arrow.y + arrow.dy)
            shaft = {"arrowstyle": "->", "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", tip, (arrow.x, arrow.y), arrowprops=shaft, annotation_clip=False)
        # The name goes behind the arrow's tail, in points.
        behind = -7 * np.array([arrow.dx, arrow.dy]) / (math.hypot(arrow.dx, arrow.dy) or 1)
        centred = {"textcoords": "offset points", "ha": "center", "va": "center", "size": 7}
        axes.annotate(_plain(arrow.name), (arrow.x, arrow.y), behind, **centred)
    axes.set(xlabel=_plain(chart.x_label), ylabel=_plain(chart.y_label))
