"""Draw a Plot with plotext."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotext
from rich.text import Text

from lexcli.charts.model import GUIDE, Band, Bars, Labels, Layer, Line, Plot, Points
from lexcli.charts.palette import series_style
from lexcli.charts.scales import Scale, bar_spacing, fit_x, fit_y
from lexcli.core.arrays import Floats
from lexcli.core.text import printable

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_COLUMNS_A_MARK = 7
_drawing = threading.Lock()  # plotext has one figure for the whole process.


def plot_margin(plot: Plot, width: int) -> int:
    """The rows that are not canvas: the headings, the frame and the x axis."""
    return len(_headings(plot, width)) + 3 + bool(plot.x.label) + (plot.top is not None)


def draw_plot(plot: Plot, width: int, height: int) -> list[Text]:
    plot = replace(plot, layers=list(_told_apart(plot.layers, width // _COLUMNS_A_MARK)))
    rows = max(height - plot_margin(plot, width), 2)
    y = fit_y(plot.y, [*plot.layers, *plot.top_layers])
    y_ticks = [(place, name[: width // 3]) for place, name in y.ticks(min(rows // 2, 8))]
    columns = max(width - 2 - max((len(name) for _, name in y_ticks), default=0), 2)
    sides = [("lower", plot.x, plot.layers)]
    sides += [("upper", plot.top, plot.top_layers)] if plot.top else []

    with _drawing:
        figure = plotext.figure
        plotext.terminal.limit(False, False)
        figure.clear()
        figure.theme("colorless")
        figure.plot_size(width, rows + 2 + len(sides))
        figure.axes(style="rounded")
        _set_ruler(figure.ruler("y", "left"), y_ticks, rows)
        for side, axis, layers in reversed(sides):
            x = fit_x(axis, layers)
            _set_ruler(figure.ruler("x", side), x.ticks(columns // 9), columns)
            for layer in layers:
                _Canvas(figure, x, y, columns, rows).draw(layer)
        drawn = figure.build().string()

    frame = Text.from_ansi(drawn.rstrip("\n"))
    frame.highlight_regex("[─│╭╮╰╯┌┐└┘├┤┬┴]+", series_style(GUIDE).colour)
    lines = [*_headings(plot, width), *frame.split()]
    return [*lines, _centred(plot.x.label, width)] if plot.x.label else lines


def _told_apart(layers: Sequence[Layer], marks: int) -> Iterator[Layer]:
    """Lines of Braille differ only in colour, so a named one gets marks if its series has none."""
    marked = {GUIDE, 0, *(layer.style for layer in layers if isinstance(layer, Points))}
    for layer in layers:
        if (
            isinstance(layer, Line)
            and layer.label
            and layer.style not in marked
            and np.size(layer.x)
        ):
            x, y = np.asarray(layer.x), np.asarray(layer.y)
            nearest = np.abs(x - np.linspace(x.min(), x.max(), marks)[:, None]).argmin(axis=1)
            yield replace(layer, label="")
            yield Points(x[nearest], y[nearest], layer.label, layer.style)
        else:
            yield layer


def _headings(plot: Plot, width: int) -> list[Text]:
    """The title, then the y label and the legend, kept off the canvas so as to hide no data."""
    lines = [Text(printable(plot.title), "bold")] if plot.title else []
    items = [Text(printable(plot.y.label), "italic")] if plot.y.label else []
    for layer in (*plot.layers, *plot.top_layers):
        if layer.label:
            key = (_key(layer), series_style(layer.style).colour)
            items.append(Text.assemble(key, " ", printable(layer.label)))
    first = len(lines)
    for item in items:
        if len(lines) > first and lines[-1].cell_len + 3 + item.cell_len <= width:
            lines[-1] += Text("   ") + item
        else:
            lines.append(Text() + item)
    return [*lines, _centred(plot.top.label, width)] if plot.top else lines


def _centred(label: str, width: int) -> Text:
    return Text(printable(label).center(width).rstrip(), "italic")


def _key(layer: Layer) -> str:
    style = series_style(layer.style)
    if isinstance(layer, Points):
        return style.mark if layer.prominent else style.dot
    if isinstance(layer, Line):
        return "⠂⠂" if layer.style == GUIDE else "⠒⠒"
    return "░" if isinstance(layer, Band) else "█"


def _pixel(style: int, emphasis: str | None = None) -> Any:
    return plotext.pixel(tuple(bytes.fromhex(series_style(style).colour[1:])), style=emphasis)


def _set_ruler(ruler: Any, ticks: Sequence[tuple[float, str]], cells: int) -> None:
    ruler.lim(0, cells)
    ruler.alignment(lim="edge")
    places = [min(int(place * cells), cells - 1) + 0.5 for place, _ in ticks]  # As points are.
    ruler.ticks(places, [name for _, name in ticks])


@dataclass(frozen=True)
class _Canvas:
    """Layers in units of character cells, reduced to what those can show, to spare plotext."""

    figure: Any
    x: Scale
    y: Scale
    columns: int
    rows: int

    def draw(self, layer: Layer) -> None:
        x, y = self.x.place(layer.x) * self.columns, self.y.place(layer.y) * self.rows
        style = series_style(layer.style)
        if not len(x):
            return
        if isinstance(layer, Points):
            self._scatter(x, y, style.mark if layer.prominent else style.dot, layer.style)
        elif isinstance(layer, Line):
            self._line(x, y, layer.style)
        elif isinstance(layer, Bars):
            self._bars(x, y, layer.style)
        elif isinstance(layer, Band):
            self._band(x, y, self.y.place(layer.high) * self.rows, layer.style)
        else:
            self._labels(x, y, layer)

    def _signal(self, x: Any, y: Any, symbol: str, pixel: Any) -> Any:
        return self.figure.signal(x.tolist(), y.tolist(), marker=plotext.marker(symbol, pixel))

    def _inside(self, x: Floats, y: Floats) -> Any:
        return (x >= 0) & (x <= self.columns) & (y >= 0) & (y <= self.rows)

    def _scatter(self, x: Floats, y: Floats, symbol: str, style: int) -> None:
        inside = self._inside(x, y)
        taken = np.zeros((self.columns, self.rows), bool)
        column = np.minimum(x[inside].astype(int), self.columns - 1)
        taken[column, np.minimum(y[inside].astype(int), self.rows - 1)] = True
        if taken.any():
            column, row = np.nonzero(taken)
            self.figure.draw(self._signal(column + 0.5, row + 0.5, symbol, _pixel(style)))

    def _line(self, x: Floats, y: Floats, style: int) -> None:
        """Mark each Braille dot (2 × 4 in a cell) that the line crosses. A guide is dotted."""
        dots = np.stack([x * 2, y * 4])
        usable: Any = np.isfinite(dots).all(axis=0)
        joined = np.flatnonzero(usable[:-1] & usable[1:])
        starts, spans = dots[:, joined], dots[:, joined + 1] - dots[:, joined]
        steps = np.minimum(np.abs(spans).max(axis=0, initial=0), 4000).astype(int) + 1
        segment = np.arange(len(joined)).repeat(steps)
        along = (np.arange(len(segment)) - (np.cumsum(steps) - steps)[segment]) / steps[segment]
        dots = np.hstack([starts[:, segment] + spans[:, segment] * along, dots[:, usable]])
        dots = dots[:, self._inside(dots[0] / 2, dots[1] / 4)].astype(int)
        taken = np.zeros((2 * self.columns, 4 * self.rows), bool)
        taken[np.minimum(dots[0], len(taken) - 1), np.minimum(dots[1], 4 * self.rows - 1)] = True
        across, up = np.nonzero(taken)
        if style == GUIDE:
            _, first_in_cell = np.unique(across // 2 * self.rows + up // 4, return_index=True)
            across, up = across[first_in_cell], up[first_in_cell]
        if len(across):
            pixel = _pixel(style, "bold")
            self.figure.draw(self._signal((across + 0.5) / 2, (up + 0.5) / 4, "braille", pixel))

    def _bars(self, x: Floats, y: Floats, style: int) -> None:
        """Each column shows the tallest bar that falls in it, to an eighth of a cell."""
        spacing = bar_spacing(x) if len(x) > 1 else self.columns / 4
        centres = np.arange(self.columns) + 0.5
        y = np.clip(np.nan_to_num(y), 0, self.rows)
        if spacing >= 1:
            offsets = centres[:, None] - (x - spacing / 2)
            covered = (offsets >= 0) & (offsets < spacing - (spacing >= 3))
            heights = (covered * y).max(axis=1)
        else:
            heights = np.zeros(self.columns)
            np.maximum.at(heights, np.clip(x.astype(int), 0, self.columns - 1), y)
        full, eighths = np.divmod(np.round(heights * 8), 8)
        if full.any():
            body = self._signal(centres[full > 0], full[full > 0] - 0.5, "█", _pixel(style))
            self.figure.draw(body.fillx())
        for eighth in set(eighths.astype(int).tolist()) - {0}:
            tops = eighths == eighth
            self._scatter(centres[tops], full[tops] + 0.5, _EIGHTHS[eighth], style)

    def _band(self, x: Floats, low: Floats, high: Floats, style: int) -> None:
        column, row = np.mgrid[: self.columns, : self.rows] + 0.5
        order = np.argsort(x)
        bottom, top = (
            np.interp(column, x[order], np.clip(edge[order], -1, self.rows + 1), np.nan, np.nan)
            for edge in (low, high)
        )
        within = (row + 0.5 >= bottom) & (row - 0.5 <= top)
        self._scatter(column[within], row[within], "░", style)

    def _labels(self, x: Floats, y: Floats, layer: Labels) -> None:
        for place in np.flatnonzero(self._inside(x, y)).tolist():
            text = printable(layer.texts[place])
            fits = x[place] + 1 + len(text) < self.columns
            left = x[place] + 1 if fits else max(x[place] - len(text), 0.5)
            self.figure.draw(self.figure.text(left, min(y[place], self.rows - 0.5), text))
