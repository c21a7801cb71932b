"""Print views and rows for a person."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from lexcli.charts.model import Chart, Heatmap, Plot
from lexcli.charts.terminal import draw, natural_height
from lexcli.charts.view import View, show_cell
from lexcli.core.text import printable
from lexcli.tables.table import Table

_WIDEST = 160
_NARROWEST_PANEL = 48


def show_view(view: View) -> None:
    console = Console(highlight=False)
    blocks: list[Text | Grid] = [Text(printable(view.heading), "bold")] if view.heading else []
    blocks += _chart_rows(console, view.charts)
    for title, table in view.tables.items():
        blocks += _tabulate(console, title, table)
    if view.sentences:
        blocks.append(Text("\n".join(map(printable, view.sentences))))
    for number, block in enumerate(blocks):
        console.print(*[""] * bool(number), block, sep="\n")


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
        if rows and len(rows[-1]) < across and _is_small(chart) and _is_small(rows[-1][0]):
            rows[-1].append(chart)
        else:
            rows.append([chart])

    colour = console.color_system is not None and not console.no_color
    usual = min(max(console.height - 8, 12), 22 if len(rows) == 1 else 17)
    drawn = []
    for row in rows:
        each = min((width + 2) // len(row) - 2, 120)
        panels = [
            draw(chart, each, natural_height(chart, each, usual), colour).split() for chart in row
        ]
        lines = []
        for number in range(max(map(len, panels))):
            parts = [panel[number] if number < len(panel) else Text() for panel in panels]
            for part in parts[:-1]:
                part.append(" " * (each + 2 - part.cell_len))
            lines.append(Text().join(parts))
        drawn.append(Text("\n", no_wrap=True).join(lines))
    return drawn


def _is_small(chart: Chart) -> bool:
    return not (isinstance(chart, Heatmap) or (isinstance(chart, Plot) and chart.rows))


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
