"""Draw heat maps and region maps as coloured cells, which is many times faster than plotext."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from lexcli.charts.model import Heatmap, RegionMap
from lexcli.charts.palette import DIVERGING, REGIONS, SEQUENTIAL, blend, value_range
from lexcli.core.text import printable

_SHADES = 33
_NAME_WIDTH = 12
_NAME_HEIGHT = 5
_ARROWS = "→↗↑↖←↙↓↘"
_TEXTURES = ".:-=+*#%o~^"

Cell = tuple[str, str]
"""Some text and its style."""


def heatmap_margin(heatmap: Heatmap) -> int:
    """The rows that are not cells: the title, the column names and the scale."""
    return 2 + min(max(map(len, heatmap.column_names), default=0), _NAME_HEIGHT)


class Window(NamedTuple):
    """The rows and columns that fit around the cursor, and the room that each part takes."""

    rows: range
    columns: range
    names_width: int
    cell_width: int
    cell_height: int


def heatmap_window(heatmap: Heatmap, width: int, height: int) -> Window:
    names = min(max(cell_len(printable(name)) for name in heatmap.row_names), _NAME_WIDTH) + 1
    count = len(heatmap.column_names)
    room, widest = height - heatmap_margin(heatmap), max((width - names) // count, 2)
    tall = max(min(room // len(heatmap.row_names), widest // 2), 1)
    cell = min(widest, 4 * tall)
    row, column = heatmap.cursor or (0, 0)
    rows = _window(len(heatmap.row_names), room, row)
    return Window(rows, _window(count, (width - names) // cell, column), names, cell, tall)


def _window(count: int, room: int, cursor: int) -> range:
    room = min(max(room, 1), count)
    first = min(max(cursor - room // 2, 0), count - room)
    return range(first, first + room)


def draw_heatmap(heatmap: Heatmap, width: int, height: int, colour: bool) -> list[Text]:
    values = np.asarray(heatmap.values, float)
    rows, columns, names, cell, tall = heatmap_window(heatmap, width, height)
    low, high = value_range(values, heatmap.diverging)
    inks = _inks(heatmap.diverging, colour)
    visible = values[rows.start : rows.stop, columns.start : columns.stop]
    shades = np.round(np.clip((visible - low) / (high - low), 0, 1) * (_SHADES - 1))
    shades = np.nan_to_num(shades, nan=_SHADES).astype(int)
    cursor_row, cursor_column = heatmap.cursor or (-1, -1)

    title = Text(printable(heatmap.title), "bold")
    if visible.shape != values.shape:
        part = f"  showing {len(rows)}×{len(columns)} of {len(values)}"
        title.truncate(max(width - len(part), _NAME_WIDTH), overflow="ellipsis")
        title.append(part, "not bold dim")
    lines = [Text() + title]
    for row, row_shades in zip(rows, shades.tolist(), strict=True):
        cells = [(inks[shade][0] * cell, inks[shade][1]) for shade in row_shades]
        if row == cursor_row:
            cells[cursor_column - columns.start] = "[" + " " * (cell - 2) + "]", "bold reverse"
        name = set_cell_size(printable(heatmap.row_names[row]), names - 1)
        labels = [(" " * (names - 1), "")] * tall
        labels[tall // 2] = name, "reverse" * (row == cursor_row)
        lines += [_line([label, (" ", ""), *cells]) for label in labels]
    for depth in range(heatmap_margin(heatmap) - 2):
        letters = [printable(heatmap.column_names[column])[depth : depth + 1] for column in columns]
        cells = [
            (set_cell_size(letter, cell), "reverse" * (column == cursor_column and bool(letter)))
            for column, letter in zip(columns, letters, strict=True)
        ]
        lines.append(_line([(" " * names, ""), *cells]))

    legend = [(f"{heatmap.value_label} {low:.3g} ", ""), *inks[:_SHADES:3], (f" {high:.3g}", "")]
    if (shades == _SHADES).any():
        legend += [("   ", ""), inks[_SHADES], (" no evidence", "")]
    if heatmap.row_label:
        legend.append((f"   ↓ {heatmap.row_label}  → {heatmap.column_label}", "italic"))
    return [*lines, _line(legend)]


def _inks(diverging: bool, colour: bool) -> list[Cell]:
    """A cell for each shade, then one for a missing value."""
    if colour:
        shades = blend(DIVERGING if diverging else SEQUENTIAL, _SHADES)
        missing = "·", f"#b0b0b0 on {DIVERGING[len(DIVERGING) // 2]}"
        return [*((" ", f"on {shade}") for shade in shades), missing]
    marks = "=-·+#" if diverging else "█▓▒░·"
    return [*((marks[shade * len(marks) // _SHADES], "") for shade in range(_SHADES)), ("?", "")]


def draw_region_map(chart: RegionMap, width: int, height: int, colour: bool) -> list[Text]:
    """A cell is twice as tall as it is wide, so it shows two squares of the map."""
    regions = np.asarray(chart.regions)
    rows = max(min(height - 1, width // 2), 2)
    picks = [
        ((np.arange(2 * rows) + 0.5) * side / (2 * rows)).astype(int) for side in regions.shape
    ]
    squares = regions[np.ix_(*picks)].tolist()
    grid = [
        [_split_cell(a, b, colour) for a, b in zip(squares[row], squares[row + 1], strict=True)]
        for row in range(0, 2 * rows, 2)
    ]
    taken: set[tuple[int, int]] = set()
    for arrow in chart.arrows:
        turn = round(math.atan2(arrow.dy, arrow.dx) / (math.pi / 4)) % 8
        text = printable(arrow.name) + (_ARROWS[turn] if arrow.dx or arrow.dy else "")
        row = min(max(int((1 - arrow.y / chart.extent) * rows / 2), 0), rows - 1)
        left = int((1 + arrow.x / chart.extent) * rows - len(text) / 2)
        left = max(min(left, 2 * rows - len(text)), 0)
        if not taken & {(row, column) for column in range(left - 1, left + len(text) + 1)}:
            for column, letter in zip(range(left, 2 * rows), text, strict=False):
                grid[row][column] = letter, f"bold #101010 on {_region_colour(arrow.region)}"
                taken.add((row, column))
    indent = (" " * max((width - 2 * rows) // 2, 0), "")
    return [Text(printable(chart.title), "bold"), *(_line([indent, *cells]) for cells in grid)]


def _split_cell(upper: int, lower: int, colour: bool) -> Cell:
    if max(upper, lower) < 0:
        return " ", ""
    if not colour:
        return _TEXTURES[max(upper, lower) % len(_TEXTURES)], ""
    if min(upper, lower) < 0:
        return "▀" if lower < 0 else "▄", _region_colour(max(upper, lower))
    if upper == lower:
        return " ", f"on {_region_colour(upper)}"
    return "▀", f"{_region_colour(upper)} on {_region_colour(lower)}"


def _region_colour(region: int) -> str:
    return REGIONS[region % len(REGIONS)]


def _line(cells: Iterable[Cell]) -> Text:
    stretches = groupby(cells, key=lambda cell: cell[1])
    parts = [(printable("".join(text for text, _ in same)), style) for style, same in stretches]
    return Text.assemble(*parts)
