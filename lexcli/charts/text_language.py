"""Draw grids of messages and directed graphs in a terminal."""

import string

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from lexcli.charts.model import Graph, MessageGrid
from lexcli.charts.palette import region_colour
from lexcli.charts.text_keys import NAME_WIDTH, Cell, flowed, line_of, shortened, titled
from lexcli.core.text import printable

_DIGITS = string.digits + string.ascii_lowercase + string.ascii_uppercase


def messages_height(grid: MessageGrid, width: int, most_rows: int) -> int:
    return min(len(grid.row_names), most_rows) + 2 + len(_key(grid, width, lettered=True))


def draw_messages(grid: MessageGrid, width: int, height: int, colour: bool) -> list[Text]:
    """Each symbol is its number, or a single letter or bare colour where that lets more fit."""
    symbols = np.asarray(grid.symbols)
    rows, columns, length = symbols.shape
    names = min(max((cell_len(printable(name)) for name in grid.row_names), default=0), NAME_WIDTH)
    largest = int(symbols.max(initial=0))
    sizes = range(len(str(largest)) + 2, len(str(largest)) - 1, -1)
    room = width - names - 1
    fitting = [size for size in sizes if columns * (size * length + 2) <= room]
    size = fitting[0] if fitting else 1 if largest < len(_DIGITS) or colour else sizes[-1]
    lettered = size < sizes[-1] and largest < len(_DIGITS)
    key = _key(grid, width, lettered)
    tight = columns * (size * length + 2) > room  # Then only its underline marks a message.
    span, free = size * length + 2 - tight, height - 2 - len(key)
    shown = min(rows, max(free, 1)), min(columns, max(room // span, 1))

    def paint(symbol: int, emphasis: str) -> Cell:
        if symbol < 0:
            return " " * size, emphasis
        text = _DIGITS[symbol] if lettered else str(symbol) if size >= sizes[-1] else ""
        ground = f"#101010 on {region_colour(symbol)}" if colour else ""
        return text.center(size), f"{emphasis} {ground}".strip()

    marked, crossed = (
        np.zeros((rows, columns), bool) if flags is None else np.asarray(flags)
        for flags in (grid.marked, grid.crossed)
    )
    heads = [shortened(name, span - 1).center(span) for name in grid.column_names[: shown[1]]]
    lines = [titled(grid.title, shown, (rows, columns), width)]
    lines.append(line_of([(" " * (names + 1), ""), *((set_cell_size(x, span), "") for x in heads)]))
    for row in range(shown[0]):
        cells = [(set_cell_size(shortened(grid.row_names[row], names), names + 1), "")]
        for column in range(shown[1]):
            cells += [] if tight else [("›" if marked[row, column] else " ", "bold")]
            emphasis = "underline" if marked[row, column] else ""
            cells += [paint(symbol, emphasis) for symbol in symbols[row, column].tolist()]
            cells.append(("×", "bold #dc4b3e") if crossed[row, column] else (" ", ""))
        lines += [line_of(cells), Text()] if free >= 2 * rows + 2 else [line_of(cells)]
    return lines + key


def _key(grid: MessageGrid, width: int, lettered: bool) -> list[Text]:
    axes = [f"{arrow} {x}" for arrow, x in (("↓", grid.row_label), ("→", grid.column_label)) if x]
    items = [line_of([("  ".join(axes), "italic")])] if axes else []
    if grid.marked is not None and np.any(grid.marked):
        items.append(line_of([("› ", "bold"), (grid.marked_label, "underline")]))
    if grid.crossed is not None and np.any(grid.crossed):
        items.append(line_of([("×", "bold #dc4b3e"), (f" {grid.crossed_label}", "")]))
    if lettered and np.max(grid.symbols, initial=0) > 9:
        items.append(Text("a = 10, b = 11…", "dim"))
    return flowed(items, width, 2)


def draw_graph(graph: Graph, width: int, height: int) -> list[Text]:
    """Each node, with a line for each arrow that leaves it."""
    names = [f"({shortened(name, NAME_WIDTH)})" for name in graph.nodes]
    styles = [f"bold #101010 on {region_colour(node)}" for node in range(len(names))]
    labels = [shortened(edge.label, max(width // 3, 6)) for edge in graph.edges]
    longest = max(map(cell_len, labels), default=0)
    lines = [Text(printable(graph.title), "bold")]
    for node, name in enumerate(names):
        leaving = [n for n, edge in enumerate(graph.edges) if edge.source == node]
        note = [(f"  {graph.notes[node]}", "italic")] if node < len(graph.notes) else []
        lines.append(line_of([(name, styles[node]), *note]))
        for number in leaving:
            target, label = graph.edges[number].target, labels[number]
            shaft = f" {'╰' if number == leaving[-1] else '├'}─ {label} "
            shaft += "─" * (longest - cell_len(label) + 1) + "▶ "
            loop = " ↺" if target == node else ""
            lines.append(line_of([(shaft, ""), (names[target], styles[target]), (loop, "")]))
    if len(lines) > height:
        lines[height - 1 :] = [Text(f"… and {len(lines) - height + 1:,} more lines", "dim")]
    return lines
