"""Widgets that draw charts, off the interface's thread."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from lexcli.tui.common.scene import ChartMaker
from lexcli.tui.jobs import Job, Lane

if TYPE_CHECKING:
    from lexcli.charts.model import Chart

_drawing = threading.Lock()  # Each thread that draws takes a share of Python from the interface.


@dataclass(frozen=True)
class Drawing:
    chart: "Chart"
    size: Size
    lines: list[Strip]


class ChartView(Widget):
    """A chart that fills the widget. The last drawing stays until the next is ready."""

    @dataclass
    class Failed(Message):
        error: Exception

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.drawing: Drawing | None = None
        self._make: ChartMaker | None = None
        self._asked: tuple[ChartMaker, Size] | None = None
        self._lane = Lane(self, self._failed)

    def show(self, make: ChartMaker | None) -> None:
        self._make = make
        if make is None:
            self.drawing = self._asked = None
            self.refresh()
        self.redraw()

    def redraw(self) -> None:
        """Draw what has changed, if anyone can see it."""
        make, size = self._make, self.size
        if make is None or not size or not self.screen.is_current or self._asked == (make, size):
            return
        self._asked = make, size
        console, colour, ground = self.app.console, not self.app.no_color, self.rich_style

        def work(job: Job) -> Drawing:
            from lexcli.charts.terminal import draw
            from lexcli.tui.widgets.fitting import fitted

            with _drawing:
                chart = fitted(make(size), *size)
                text = draw(chart, size.width, size.height, colour)
                lines = [Strip(line.render(console)).simplify() for line in text.split()]
                lines = _centred(chart, lines, size.height)
                lines = [line.adjust_cell_length(size.width) for line in lines]
                for line in lines:
                    line.apply_style(ground)  # The strip remembers this for `render_line`.
                return Drawing(chart, size, lines)

        self._lane.follow(work, self._drawn)

    def _drawn(self, drawing: Drawing) -> None:
        if self._make is not None:
            self.drawing = drawing
            self.refresh()

    def _failed(self, error: Exception) -> None:
        self.show(None)  # The last drawing is of something else.
        self.post_message(self.Failed(error))

    def on_resize(self) -> None:
        self.redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._ground = self.rich_style, self.size.width  # Too slow to look up for each line.
        if self.drawing is None:
            return [Strip.blank(crop.width, self._ground[0])] * crop.height
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        style, width = self._ground
        if self.drawing is None or y >= len(self.drawing.lines):
            return Strip.blank(width, style)
        return self.drawing.lines[y].apply_style(style).adjust_cell_length(width, style)


def _centred(chart: "Chart", lines: list[Strip], height: int) -> list[Strip]:
    """A map is square, so it may leave rows to spare."""
    from lexcli.charts.model import RegionMap

    spare = (height - len(lines)) // 2 if isinstance(chart, RegionMap) else 0
    return [*lines[:1], *[Strip([])] * spare, *lines[1:]]


class HeatmapView(ChartView, can_focus=True):
    """A heat map whose cursor follows the arrow keys and the mouse."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1, 0)", show=False),
        Binding("down", "move(1, 0)", show=False),
        Binding("left", "move(0, -1)", show=False),
        Binding("right", "move(0, 1)", show=False),
    ]

    @dataclass
    class Moved(Message):
        row: int
        column: int
        relative: bool

    def action_move(self, down: int, right: int) -> None:
        self.post_message(self.Moved(down, right, relative=True))

    def on_mouse_down(self, press: events.MouseDown) -> None:
        place = press.get_content_offset(self)
        if self.drawing is None or place is None:
            return
        from lexcli.charts.model import Heatmap
        from lexcli.charts.text_grids import heatmap_window

        assert isinstance(self.drawing.chart, Heatmap)
        rows, columns, names, cell, tall = heatmap_window(self.drawing.chart, *self.drawing.size)
        down, across = (place.y - 1) // tall, (place.x - names) // cell
        if 0 <= down < len(rows) and 0 <= across < len(columns):
            self.post_message(self.Moved(rows[down], columns[across], relative=False))
