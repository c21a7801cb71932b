"""Draw heat maps and region maps as coloured cells, which is many times faster than plotext."""

import math
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from lexcli.charts.model import Heatmap, RegionMap, Tree
from lexcli.charts.palette import DIVERGING, SEQUENTIAL, blend, ink_on, region_colour, value_range
from lexcli.charts.text_keys import NAME_WIDTH, Cell, flowed, line_of, shortened, titled
from lexcli.charts.trees import joins, tree_height
from lexcli.core.text import printable

_SHADES = 33
_NAME_HEIGHT = 5
_TREE_WIDTH = 16
_ARROWS = "→↗↑↖←↙↓↘"
_TEXTURES = ".:-=+*#%o~^"
_BRANCHES = " ╴╶─╵╯╰┴╷╮╭┬│┤├┼"
_LEFT, _RIGHT, _UP, _DOWN = 1, 2, 4, 8


class Window(NamedTuple):
    """The rows and columns that fit around the cursor, and the room that each part takes."""

    rows: range
    columns: range
    names_width: int
    cell_width: int
    cell_height: int


def heatmap_height(heatmap: Heatmap, width: int, most_rows: int) -> int:
    """The rows that it takes where the screen can scroll."""
    count = len(heatmap.row_names)
    return min(count, most_rows) * (1 if count > 6 else 2) + _margin(heatmap, width)


def heatmap_width(heatmap: Heatmap) -> int:
    """The least width that shows all of it."""
    cells = len(heatmap.column_names) * max(_text_width(heatmap), 2)
    return _names_width(heatmap, 0) + cells + (_TREE_WIDTH // 2 if heatmap.tree else 0)


def _names_width(heatmap: Heatmap, width: int) -> int:
    longest = max((cell_len(printable(name)) for name in heatmap.row_names), default=0)
    spare = min(width - 2 * len(heatmap.column_names) - _TREE_WIDTH, width // 3)
    return min(longest, max(NAME_WIDTH, spare)) + 1


def _text_width(heatmap: Heatmap) -> int:
    return max((cell_len(printable(x)) + 1 for row in heatmap.texts or () for x in row), default=0)


def _level_cell(heatmap: Heatmap, width: int) -> int:
    """The width of a cell with its column's name written level beneath it, or 0 for no room."""
    names = [cell_len(printable(name)) + 1 for name in heatmap.column_names]
    wanted = max([*names, _text_width(heatmap), 2])
    return wanted if wanted <= _widest_cell(heatmap, width) else 0


def _widest_cell(heatmap: Heatmap, width: int) -> int:
    room = width - _names_width(heatmap, width) - (_TREE_WIDTH if heatmap.tree else 0)
    return max(room // max(len(heatmap.column_names), 1), 2)


def _name_rows(heatmap: Heatmap, width: int) -> int:
    longest = max(map(len, heatmap.column_names), default=0)
    return 1 if _level_cell(heatmap, width) else min(longest, _NAME_HEIGHT)


def _margin(heatmap: Heatmap, width: int) -> int:
    """The rows that are not cells: the title, the column names and the scale."""
    return 1 + _name_rows(heatmap, width) + len(_scale(heatmap, width, colour=True))


def heatmap_window(heatmap: Heatmap, width: int, height: int) -> Window:
    names, widest = _names_width(heatmap, width), _widest_cell(heatmap, width)
    room = height - _margin(heatmap, width)
    tall = max(min(room // max(len(heatmap.row_names), 1), widest // 2), 1)
    cell = min(widest, max(4 * tall, _level_cell(heatmap, width), _text_width(heatmap)))
    row, column = heatmap.cursor or (0, 0)
    rows = _window(len(heatmap.row_names), room, row)
    columns = _window(len(heatmap.column_names), (width - names) // cell, column)
    return Window(rows, columns, names, cell, tall)


def _window(count: int, room: int, cursor: int) -> range:
    room = min(max(room, 1), count)
    first = min(max(cursor - room // 2, 0), count - room)
    return range(first, first + room)


def draw_heatmap(heatmap: Heatmap, width: int, height: int, colour: bool) -> list[Text]:
    values = np.asarray(heatmap.values, float)
    rows, columns, names, cell, tall = heatmap_window(heatmap, width, height)
    low, high = _limits(heatmap)
    inks = _inks(heatmap.diverging, colour)
    visible = values[rows.start : rows.stop, columns.start : columns.stop]
    shades = np.round(np.clip((visible - low) / (high - low), 0, 1) * (_SHADES - 1))
    shades = np.nan_to_num(shades, nan=_SHADES).astype(int)
    cursor_row, cursor_column = heatmap.cursor or (-1, -1)
    texts = heatmap.texts if _text_width(heatmap) <= cell else None
    beside = min(width - names - cell * len(columns), 2 * _TREE_WIDTH)
    tree = _tree(heatmap.tree, beside, tall) if heatmap.tree and beside > 3 else []

    lines = [titled(heatmap.title, visible.shape, values.shape, width)]
    for row, row_shades in zip(rows, shades.tolist(), strict=True):
        for part in range(tall):
            cells = [(inks[shade][0] * cell, inks[shade][1]) for shade in row_shades]
            middle = part == (tall - 1) // 2
            if texts is not None and middle:
                written = [printable(texts[row][column]) for column in columns]
                cells = [
                    (set_cell_size(text.center(cell), cell) if text else blank, style)
                    for text, (blank, style) in zip(written, cells, strict=True)
                ]
            if row == cursor_row:
                cells[cursor_column - columns.start] = "[" + " " * (cell - 2) + "]", "bold reverse"
            name = shortened(heatmap.row_names[row], names - 1) if middle else ""
            label = (
                set_cell_size(name, names - 1),
                "reverse" if middle and row == cursor_row else "",
            )
            branches = [(tree[row * tall + part], "")] if tree else []
            lines.append(line_of([label, (" ", ""), *cells, *branches]))
    level = _level_cell(heatmap, width)
    for depth in range(_name_rows(heatmap, width)):
        whole = [printable(heatmap.column_names[column]) for column in columns]
        letters = [name.center(cell) if level else name[depth : depth + 1] for name in whole]
        cells = [
            (set_cell_size(letter, cell), "reverse" if column == cursor_column and letter else "")
            for column, letter in zip(columns, letters, strict=True)
        ]
        lines.append(line_of([(" " * names, ""), *cells]))
    return [*lines, *_scale(heatmap, width, colour)]


def _limits(heatmap: Heatmap) -> tuple[float, float]:
    return value_range(np.asarray(heatmap.limits or heatmap.values, float), heatmap.diverging)


def _scale(heatmap: Heatmap, width: int, colour: bool) -> list[Text]:
    (low, high), inks = _limits(heatmap), _inks(heatmap.diverging, colour)
    start = f"{heatmap.value_label} {low:.3g} ".lstrip()
    items = [line_of([(start, ""), *inks[:_SHADES:3], (f" {high:.3g}", "")])]
    if np.isnan(np.asarray(heatmap.values, float)).any():
        items.append(line_of([inks[_SHADES], (f" {heatmap.missing}", "")]))
    if heatmap.row_label:
        items.append(line_of([(f"↓ {heatmap.row_label}  → {heatmap.column_label}", "italic")]))
    if heatmap.tree and heatmap.tree.label:
        reach = f"tree: {heatmap.tree.label}, 0 to {tree_height(heatmap.tree):.3g}"
        items.append(line_of([(reach, "italic")]))
    return flowed(items, width, 3)


def _inks(diverging: bool, colour: bool) -> list[Cell]:
    """A cell for each shade, then one for a missing value."""
    if colour:
        shades = blend(DIVERGING if diverging else SEQUENTIAL, _SHADES)
        missing = "·", f"#909090 on {DIVERGING[len(DIVERGING) // 2]}"
        return [*((" ", f"{ink_on(shade)} on {shade}") for shade in shades), missing]
    marks = "=-·+#" if diverging else "·░▒▓█"
    return [*((marks[shade * len(marks) // _SHADES], "") for shade in range(_SHADES)), ("?", "")]


def _tree(tree: Tree, width: int, tall: int) -> list[str]:
    """The dendrogram in line-drawing characters, with `tall` lines for each leaf."""
    arms, reach = np.zeros((len(tree.leaves) * tall, width), int), tree_height(tree)
    for tips in joins(tree):
        first, second, (_, joint) = (
            (int(tip.row * tall) + (tall - 1) // 2, round(tip.height / reach * (width - 1)))
            for tip in tips
        )
        for row, start in (first, second):
            arms[row, start:joint] |= _RIGHT
            arms[row, start + 1 : joint + 1] |= _LEFT
        upper, lower = sorted((first[0], second[0]))
        arms[upper:lower, joint] |= _DOWN
        arms[upper + 1 : lower + 1, joint] |= _UP
    arms[(tall - 1) // 2 :: tall, 0] |= _LEFT
    return ["".join(_BRANCHES[arm] for arm in row) for row in arms.tolist()]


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
                grid[row][column] = letter, f"bold #101010 on {region_colour(arrow.region)}"
                taken.add((row, column))
    indent = (" " * max((width - 2 * rows) // 2, 0), "")
    return [Text(printable(chart.title), "bold"), *(line_of([indent, *cells]) for cells in grid)]


def _split_cell(upper: int, lower: int, colour: bool) -> Cell:
    if max(upper, lower) < 0:
        return " ", ""
    if not colour:
        return _TEXTURES[max(upper, lower) % len(_TEXTURES)], ""
    if min(upper, lower) < 0:
        return "▀" if lower < 0 else "▄", region_colour(max(upper, lower))
    if upper == lower:
        return " ", f"on {region_colour(upper)}"
    return "▀", f"{region_colour(upper)} on {region_colour(lower)}"
