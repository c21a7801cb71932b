"""Print views and rows for a person."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from lexcli.charts.model import Chart, Panels
from lexcli.charts.terminal import GUTTER, draw, is_small, natural_height, side_by_side
from lexcli.charts.view import View
from lexcli.core.errors import InputError
from lexcli.core.text import printable, show_cell
from lexcli.tables.table import Table

_WIDEST = 160
_NARROWEST_PANEL = 48
_MOST_CHARTS = 24


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1."""
        raise BrokenPipeError


def show_view(view: View) -> None:
    console = _Console(highlight=False)
    blocks: list[Text | Grid] = [Text(printable(view.heading), "bold")] if view.heading else []
    try:
        blocks += _chart_rows(console, view.charts[:_MOST_CHARTS])
    except InputError as error:  # The tables are still worth showing.
        blocks.append(Text(printable(f"There is no plot: {error}.")))
    if (more := len(view.charts) - _MOST_CHARTS) > 0:
        blocks.append(Text(f"… and {more:,} more plots; a figure has room for more."))
    for title, table in view.tables.items():
        blocks += _tabulate(console, title, table)
    if view.sentences:
        blocks.append(Text("\n".join(map(printable, view.sentences))))
    for number, block in enumerate(blocks):
        if number:
            console.print()
        console.print(block)


def show_rows(first: Table, count: int) -> None:
    """Show the first of `count` rows."""
    more = [f"… and {count - len(first):,} more rows; --format csv gives them all."]
    show_view(View(tables={"": first}, sentences=more if count > len(first) else []))


def _chart_rows(console: Console, charts: Sequence[Chart]) -> list[Text]:
    """Small charts go side by side where there is room, and those with a row per name go alone."""
    width = min(console.width, _WIDEST)
    across = min(max(width // _NARROWEST_PANEL, 1), 2 if len(charts) == 4 else 3)
    rows: list[list[Chart]] = []
    for chart in charts:
        pair = [rows[-1][0], chart] if rows and len(rows[-1]) < across else []
        if pair and all(is_small(each, width // across) for each in pair):
            rows[-1].append(chart)
        else:
            rows.append([chart])

    colour = console.color_system is not None and not console.no_color
    usual = min(max(console.height - 8, 12), 22 if len(rows) == 1 else 17)
    drawn = []
    for row in rows:
        widest = width if isinstance(row[0], Panels) else 120
        each = min((width + GUTTER) // len(row) - GUTTER, widest)
        panels = [
            draw(chart, each, natural_height(chart, each, usual), colour).split(allow_blank=True)
            for chart in row
        ]
        drawn.append(Text("\n", no_wrap=True).join(side_by_side(list(map(list, panels)), each)))
    return drawn


def _tabulate(console: Console, title: str, table: Table) -> list[Grid]:
    """A table that is too wide goes on below, under its first column, so that no number is cut."""
    texts = {
        name: [printable(show_cell(cell)) for cell in cells]
        for name, cells in table.columns.items()
    }
    # Long text can wrap.
    widths = {name: min(max(map(len, [name, *cells])), 24) + 2 for name, cells in texts.items()}
    names = list(texts)
    parts = [names[:1]]
    for name in names[1:]:
        if len(parts[-1]) > 1 and sum(widths[n] for n in [*parts[-1], name]) > console.width + 2:
            parts.append(names[:1])
        parts[-1].append(name)

    grids: list[Grid] = []
    for part in parts:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        if title and not grids:
            grid.title, grid.title_justify = Text(printable(title), "bold"), "left"
            grid.min_width = min(len(title), console.width)
        for name in part:
            words = any(isinstance(cell, str) for cell in table.columns[name])
            grid.add_column(
                Text(printable(name)),
                justify="left" if words else "right",
                no_wrap=widths[name] < 26,
                overflow="fold",
            )
        for row in zip(*(texts[name] for name in part), strict=True):
            grid.add_row(*map(Text, row))
        grids.append(grid)
    return grids
