"""Draw the frame and the canvas of a Plot with plotext."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotext
from numpy.typing import NDArray
from rich.cells import cell_len
from rich.text import Text

from lexcli.charts.crowding import dodged
from lexcli.charts.groups import Framed
from lexcli.charts.model import (
    GUIDE,
    Band,
    Bars,
    Intervals,
    Labels,
    Layer,
    Line,
    Means,
    Plot,
    Points,
    Rules,
)
from lexcli.charts.palette import series_style
from lexcli.charts.scales import Scale, bar_spacing
from lexcli.charts.text_keys import is_marked, mark_of, shortened
from lexcli.core.arrays import Floats
from lexcli.core.text import printable

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_COLUMNS_A_MARK = 7
_MOST_BANDS = 4
_POINTERS = [(1, -1, "↖"), (-1, 1, "↘"), (1, 0, "←"), (-1, 0, "→"), (0, -1, "↑"), (0, 1, "↓")]
_POINTERS += [(1, 1, "↙"), (-1, -1, "↗")]
"""Steps right and up from a point, with the arrow that leads back to it."""
_drawing = threading.Lock()  # plotext has one figure for the whole process.


def draw_frame(panel: Framed, width: int, rows: int) -> list[Text]:
    """`rows` of canvas, in a frame with its ticks."""
    plot = panel.chart
    assert isinstance(plot, Plot)
    ticks = panel.y.ticks(min(rows // 2, 8))
    y_ticks = [(place, shortened(name, width // 3)) for place, name in ticks]
    columns = max(width - 2 - max((cell_len(name) for _, name in y_ticks), default=0), 2)
    sides = [("lower", panel.x, plot.layers)]
    sides += [("upper", panel.top, plot.top_layers)] if panel.top else []

    with _drawing:
        figure = plotext.figure
        plotext.terminal.limit(False, False)
        figure.clear()
        figure.theme("colorless")
        figure.plot_size(width, rows + 2 + len(sides))
        figure.axes(style="rounded")
        _set_ruler(figure.ruler("y", "left"), y_ticks, rows)
        inked = np.zeros((columns, rows), bool)
        canvases = []
        for side, x, layers in reversed(sides):
            _set_ruler(figure.ruler("x", side), x.ticks(columns // 9), columns)
            canvases.append((_Canvas(figure, x, panel.y, columns, rows, inked), layers))
        for canvas, layers in canvases:  # A cell holds one character, so these go under all else.
            canvas.draw_bands(layers)
        for canvas, layers in canvases:
            canvas.draw_marks(layers)
        drawn = figure.build().string()

    frame = Text.from_ansi(drawn.rstrip("\n"))
    frame.highlight_regex("[─│╭╮╰╯┌┐└┘├┤┬┴]+", series_style(GUIDE).colour)
    return list(frame.split())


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
    inked: NDArray[np.bool_]
    """The cells that a label must not cover."""

    def draw_bands(self, layers: Sequence[Layer]) -> None:
        means = [layer for layer in layers if isinstance(layer, Means)]
        for each in means if len(means) <= _MOST_BANDS else ():  # More would hide each other.
            self._band(each.x, each.low, each.high, each.style, 0)
        for band in (layer for layer in layers if isinstance(layer, Band)):
            self._band(band.x, band.y, band.high, band.style, 0.5)

    def draw_marks(self, layers: Sequence[Layer]) -> None:
        turned = any(getattr(layer, "horizontal", False) for layer in layers)
        layers = dodged(layers, self.x, self.y, 1 / self.rows if turned else 2 / self.columns)
        for layer in sorted(layers, key=lambda each: isinstance(each, Labels)):
            self._draw(layer, is_marked(layer, layers))

    def _across(self, values: Any) -> Floats:
        return self.x.place(values) * self.columns

    def _up(self, values: Any) -> Floats:
        return self.y.place(values) * self.rows

    def _draw(self, layer: Layer, marked: bool) -> None:
        x, y = self._across(layer.x), self._up(layer.y)
        if isinstance(layer, Rules):
            for at in x:
                self._line(np.full(2, at), np.array([0, self.rows]), layer.style, dotted=True)
            for at in y:
                self._line(np.array([0, self.columns]), np.full(2, at), layer.style, dotted=True)
        elif not len(x):
            return
        elif isinstance(layer, Points):
            self._scatter(x, y, mark_of(layer), layer.style, "dim" if layer.faint else None)
        elif isinstance(layer, Line | Means):
            self._line(x, y, layer.style, layer.style == GUIDE or getattr(layer, "faint", False))
            if marked or len(x) == 1:
                spots = np.linspace(0, self.columns, self.columns // _COLUMNS_A_MARK + 2)
                nearest = np.nan_to_num(np.abs(x - spots[:, None]), nan=np.inf).argmin(axis=1)
                self._scatter(x[nearest], y[nearest], mark_of(layer), layer.style)
        elif isinstance(layer, Intervals):
            self._error_bars(x, y, layer)
            self._scatter(x, y, mark_of(layer), layer.style)
        elif isinstance(layer, Bars):
            self._bars(x, y, layer.style)
        elif isinstance(layer, Labels):
            self._labels(x, y, layer)

    def _signal(self, x: Any, y: Any, symbol: str, pixel: Any) -> Any:
        return self.figure.signal(x.tolist(), y.tolist(), marker=plotext.marker(symbol, pixel))

    def _inside(self, x: Floats, y: Floats) -> Any:
        return (x >= 0) & (x <= self.columns) & (y >= 0) & (y <= self.rows)

    def _scatter(
        self, x: Floats, y: Floats, symbol: str, style: int, emphasis: str | None = None
    ) -> None:
        inside = self._inside(x, y)
        taken = np.zeros((self.columns, self.rows), bool)
        column = np.minimum(x[inside].astype(int), self.columns - 1)
        taken[column, np.minimum(y[inside].astype(int), self.rows - 1)] = True
        if taken.any():
            column, row = np.nonzero(taken)
            self.figure.draw(self._signal(column + 0.5, row + 0.5, symbol, _pixel(style, emphasis)))
            self.inked[column, row] = symbol != "░"

    def _error_bars(self, x: Floats, y: Floats, layer: Intervals) -> None:
        place, cells = (self._across, self.columns) if layer.horizontal else (self._up, self.rows)
        along = np.arange(cells, dtype=float) + 0.5
        low = np.where(
            np.isnan(np.asarray(layer.low, float)), np.nan, np.fmax(place(layer.low), -1)
        )
        which, cell = np.nonzero((along >= low[:, None]) & (along <= place(layer.high)[:, None]))
        if layer.horizontal:
            self._scatter(along[cell], y[which], "━", layer.style)
        else:
            self._scatter(x[which], along[cell], "┃", layer.style)

    def _line(self, x: Floats, y: Floats, style: int, dotted: bool) -> None:
        """Mark each Braille dot (2 × 4 in a cell) that the line crosses, or one in each cell."""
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
        self.inked[across // 2, up // 4] = True
        if dotted:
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

    def _band(self, x: Any, low: Any, high: Any, style: int, reach: float) -> None:
        """Shade the cells whose centres are within `reach` of the band."""
        x, low, high = self._across(x), self._up(low), self._up(high)
        if not len(x):
            return
        column, row = np.mgrid[: self.columns, : self.rows] + 0.5
        order = np.argsort(x)
        bottom, top = (
            np.interp(column, x[order], np.clip(edge[order], -1, self.rows + 1), np.nan, np.nan)
            for edge in (low, high)
        )
        within = (row + reach >= bottom) & (row - reach <= top)
        self._scatter(column[within], row[within], "░", style, "dim")

    def _labels(self, x: Floats, y: Floats, layer: Labels) -> None:
        """A number goes beside its point if there is room; words get an arrow, and some room."""
        for place in np.flatnonzero(self._inside(x, y)).tolist():
            text = printable(layer.texts[place])
            column, row = min(int(x[place]), self.columns - 1), min(int(y[place]), self.rows - 1)
            options = []
            for step in (1,) if len(text) <= 4 else (1, 2):
                for right, up, arrow in _POINTERS:
                    arrow = "" if len(text) <= 4 else arrow
                    words = arrow + text if right >= 0 else text + arrow
                    left = column + right * step - (cell_len(words) - 1 if right < 0 else 0)
                    stop, line = left + cell_len(words), row + up * step
                    if left >= 0 and stop <= self.columns and 0 <= line < self.rows:
                        options.append((self.inked[left:stop, line].sum(), left, stop, line, words))
            if options:
                covered, left, stop, line, words = min(options, key=lambda option: option[0])
                if covered <= len(text) // 5:
                    self.figure.draw(self.figure.text(left + 0.5, line + 0.5, words))
                    self.inked[max(left - 1, 0) : stop + 1, line] = True
