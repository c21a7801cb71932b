"""The words around a chart in a terminal: titles, legends and colour scales."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np
from rich.cells import cell_len, set_cell_size
from rich.text import Text

from lexcli.charts.groups import ColourBar, Keys
from lexcli.charts.model import GUIDE, Band, Bars, Intervals, Layer, Line, Means, Points, Rules
from lexcli.charts.palette import blend, series_style
from lexcli.core.text import printable

Cell = tuple[str, str]
"""Some text and its style."""

NAME_WIDTH = 12
_LONGEST_LABEL = 60
_MOST_MARKED_MEANS = 32


def line_of(cells: Iterable[Cell]) -> Text:
    stretches = groupby(cells, key=lambda cell: cell[1])
    parts = [(printable("".join(text for text, _ in same)), style) for style, same in stretches]
    return Text.assemble(*parts)


def shortened(text: str, width: int) -> str:
    """Cut in the middle, since long names, such as paths, often differ only at one end."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    tail = "" if "…" in text else text[len(text) - width // 3 :]
    return set_cell_size(text, max(width - 1 - cell_len(tail), 0)) + "…" + tail


def titled(title: str, shown: Sequence[int], whole: Sequence[int], width: int) -> Text:
    """The title of a grid, with how much of it is in sight."""
    line = Text(printable(title), "bold")
    if tuple(shown) != tuple(whole):
        size = whole[0] if whole[0] == whole[1] else f"{whole[0]}×{whole[1]}"
        part = f"  showing {shown[0]}×{shown[1]} of {size}"
        line.truncate(max(width - len(part), 12), overflow="ellipsis")
        line.append(part, "not bold dim")
    return Text() + line


def flowed(items: Sequence[Text], width: int, most_lines: int) -> list[Text]:
    """The items side by side, on as few lines as they need."""
    lines: list[Text] = []
    for number, item in enumerate(items):
        if lines and lines[-1].cell_len + 3 + item.cell_len <= width:
            lines[-1] += Text("   ") + item
        elif len(lines) < most_lines:
            lines.append(Text() + item)
        else:
            more = f"  +{len(items) - number} more"
            lines[-1].truncate(width - len(more), overflow="ellipsis")
            lines[-1].append(more, "dim")
            break
    return lines


def is_marked(layer: Layer, among: Sequence[Layer]) -> bool:
    """Lines of Braille differ only in colour, so a named one gets marks if its series has none."""
    if isinstance(layer, Means):
        curves = sum(map(_is_curve, among))
        return layer.style >= 0 and not (curves == 1 and _is_curve(layer))
    plain = not isinstance(layer, Line) or layer.faint or not layer.label or layer.style <= 0
    return not (plain or any(isinstance(x, Points) and x.style == layer.style for x in among))


def _is_curve(layer: Layer) -> bool:
    return isinstance(layer, Means) and np.size(layer.x) > _MOST_MARKED_MEANS


def mark_of(layer: Layer) -> str:
    style = series_style(layer.style)
    if isinstance(layer, Points) and layer.faint:
        return "·"
    bold = isinstance(layer, Means | Intervals) or getattr(layer, "prominent", False)
    return style.mark if bold else style.dot


def legend_items(keys: Keys, among: Sequence[Layer], title: str = "") -> list[Text]:
    items = []
    for label, layers in keys.items():
        layer = min(layers, key=lambda each: (isinstance(each, Band), isinstance(each, Line)))
        key = (_key(layer, among), series_style(layer.style).colour)
        items.append(Text.assemble(key, " ", shortened(label, _LONGEST_LABEL)))
    if title and items:
        items[0] = Text(f"{printable(title)}: ") + items[0]
    return items


def colour_bar_item(bar: ColourBar) -> Text:
    low, high = bar.scale.limits
    label = bar.scale.axis.label + (", log scale" if bar.scale.axis.log else "")
    shades = [("█", colour) for colour in blend(bar.colours, 12)]
    return line_of([(f"{label}: {low:.3g} ", ""), *shades, (f" {high:.3g}", "")])


def _key(layer: Layer, among: Sequence[Layer]) -> str:
    if isinstance(layer, Band | Bars):
        return "░" if isinstance(layer, Band) else "█"
    if isinstance(layer, Means) and not is_marked(layer, among):
        return "░⠒⠒░"
    if isinstance(layer, Line | Rules) and not is_marked(layer, among):
        return (
            "⠒⠒" if isinstance(layer, Line) and not (layer.faint or layer.style == GUIDE) else "⠂⠂"
        )
    return mark_of(layer)
