"""What every result of the Python API can do: show itself in a figure or a notebook."""

import html
import textwrap
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from lexcli.charts.figure_files import parse_size
from lexcli.charts.view import View
from lexcli.core.errors import InputError
from lexcli.core.text import printable, show_cell

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LONGEST_REPR = 160
_MOST_TABLES, _MOST_SENTENCES = 6, 30


class Result(ABC):
    @abstractmethod
    def view(self) -> View:
        """The charts, tables and sentences that a terminal shows."""

    def figure(
        self, *, size: str | None = None, title: str | None = None, chart: int | str | None = None
    ) -> "Figure":
        """The plots as a matplotlib Figure, to show, edit or save.

        `size` is a width, or a width and a height: "85mm", "17x6cm", "3.5x2.5in". `title` takes
        the place of the usual one, and "" leaves it out. `chart` keeps only some of the charts,
        by number from 1 or by words of the title: 2, "accuracy,entropy".
        """
        from lexcli.charts.figure import make_figure

        inches = None if size is None else parse_size(size, "size")
        if not (view := self.view()).charts:
            raise InputError(view.why_no_charts)
        charts = view.pick_charts(None if chart is None else str(chart))
        return make_figure(charts, size=inches, title=title)

    def headline(self) -> str:
        """What the repr says. Override it where the view is slow to make."""
        view = self.view()
        return next(filter(None, [view.heading, *view.sentences]), "")

    def __repr__(self) -> str:
        words = textwrap.shorten(printable(self.headline()), _LONGEST_REPR, placeholder="…")
        return f"<{type(self).__name__}{': ' if words else ''}{words}>"

    def _repr_html_(self) -> str:
        view = self.view()
        parts = [f"<p><b>{_escaped(view.heading or type(self).__name__)}</b></p>"]
        tables = list(view.tables.items()) or ([("", view.summary)] if view.summary else [])
        parts += [table.html(title, show_cell) for title, table in tables[:_MOST_TABLES]]
        parts.append(_more(len(tables) - _MOST_TABLES, "tables"))
        sentences = "\n".join(map(_escaped, view.sentences[:_MOST_SENTENCES]))
        parts.append(f'<p style="white-space: pre-wrap">{sentences}</p>' if sentences else "")
        parts.append(_more(len(view.sentences) - _MOST_SENTENCES, "lines"))
        # These classes stop a notebook from reading text between dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _more(count: int, things: str) -> str:
    return f"<p>… and {count:,} more {things}.</p>" if count > 0 else ""
