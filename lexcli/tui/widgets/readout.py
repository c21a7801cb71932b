"""A result's figures: a large headline over a list, or on a narrow screen one line."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widget import Widget
from textual.widgets import Digits, Label, Static

from lexcli.core.text import printable

Readings = Sequence[tuple[str, str]]


class Readout(Vertical):
    BORDER_TITLE = "Result"

    def compose(self) -> ComposeResult:
        yield Digits("")
        yield Label("", markup=False)
        yield _Figures()

    def show(self, readings: Readings) -> None:
        name, value = readings[0] if readings else ("", "")
        self.query_one(Digits).update(value.replace("−", "-").replace("–", "-"))
        self.query_one(Label).update(printable(name), layout=False)
        figures = self.query_one(_Figures)
        figures.readings = [(printable(name), printable(value)) for name, value in readings]
        figures.refresh()


class _Figures(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"figures--name", "figures--headline"}

    readings: Readings = ()

    def render(self) -> Text:
        quiet, width = self.get_component_rich_style("figures--name"), self.size.width
        if self.size.height > 1:
            return Text("\n", no_wrap=True, overflow="ellipsis").join(
                Text.assemble(
                    (name, quiet), " " * max(width - cell_len(name + value), 1), (value, "bold")
                )
                for name, value in self.readings[1:]
            )
        line, style = Text(no_wrap=True), self.get_component_rich_style("figures--headline")
        for name, value in self.readings:
            if line.cell_len + len(name) + 1 + len(value) <= width:
                line += Text.assemble((name, quiet), " ", (value, "bold" if line else style), "   ")
        return line


class Passage(VerticalScroll):
    """Text beside the charts, which scrolls if it is long."""

    BLANK = True

    def __init__(self, id: str) -> None:
        self._text = Static(markup=False)
        super().__init__(self._text, id=id)

    def show(self, text: Text) -> None:
        if text != self._text.content:
            # Laying the screen out again is slow, and needed only where there is text to scroll.
            width, height = self.size
            rows = len(text.wrap(self.app.console, max(width - 1, 10)))
            self._text.update(text, layout=max(rows, self._text.size.height) > height or not width)
