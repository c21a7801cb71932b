"""The room that each kind of chart would like in a figure. Lengths are in points."""

import math
from dataclasses import replace

import numpy as np

from lexcli.charts.figure_graph import graph_size
from lexcli.charts.figure_text import TICK, width_of
from lexcli.charts.groups import Group
from lexcli.charts.model import Chart, Graph, MessageGrid, Panel, Panels, Plot, RegionMap
from lexcli.charts.scales import Scale
from lexcli.core.progress import notes

_MOST_NAMES = 2000


def panels_of(chart: Chart) -> list[Panel]:
    return list(chart.charts) if isinstance(chart, Panels) else [chart]


def wanted_width(chart: Chart) -> float:
    panels = panels_of(chart)
    return 45 + wanted_columns(len(panels)) * panel_width(panels)


def wanted_columns(count: int) -> int:
    return math.ceil(count / math.isqrt(count))


def panel_width(panels: list[Panel]) -> float:
    """What each of these panels would like, with its names."""
    count = len(panels)
    usual = 315 if count == 1 else 215 if count <= 4 else 140 if count <= 24 else 100

    def wanted(panel: Panel) -> float:
        if isinstance(panel, Graph):
            return graph_size(panel)[0]
        if isinstance(panel, Plot | RegionMap):
            return usual
        if isinstance(panel, MessageGrid):
            cells = len(panel.column_names) * (np.shape(panel.symbols)[2] + 0.6) * 10
        else:
            longest = max((len(text) for row in panel.texts or () for text in row), default=0)
            cells = len(panel.column_names) * max(7.5 if count <= 24 else 6, 5.5 * longest)
        names = 4.5 * min(max(map(len, panel.row_names), default=0), 26)
        body = min(max(cells, 0.75 * usual), 900 / math.sqrt(min(count, 36)) + 60)
        return names + body * (1.35 if getattr(panel, "tree", None) else 1)

    return max(map(wanted, panels))


def least_width(panels: list[Panel], compact: bool) -> float:
    """Plots go two or three abreast in a journal's column, or they would overrun its page."""
    if (compact or len(panels) > 2) and all(map(is_plain, panels)):
        word = max(width_of(word, TICK) for panel in panels for word in panel.title.split(" "))
        return 87 if len(panels) <= 8 and not compact else min(max(word + 12, 62), 87)
    return 0.62 * panel_width(panels)


def least_height(panel: Panel, wanted: float) -> float:
    """How low a panel's body can go for the sake of a page, and lose no name."""
    if isinstance(panel, Graph):
        return wanted
    if isinstance(panel, RegionMap) or is_plain(panel):
        return min(wanted, max(wanted / 2, 55))
    rows = len(panel.y.ticks or ()) if isinstance(panel, Plot) else len(panel.row_names)
    return min(wanted, max(wanted / 2, 6 * rows))


def is_plain(chart: Chart) -> bool:
    """Whether it is a plot with no name for each row, and so can be made small."""
    return isinstance(chart, Plot) and not chart.rows


def body_height(panel: Panel, width: float) -> float:
    if isinstance(panel, Graph):
        return graph_size(panel)[1]
    if isinstance(panel, RegionMap):
        return min(width, 240)
    if isinstance(panel, Plot):
        names = len(panel.y.ticks or ())
        by_rows = max(names * (10 if names <= 40 else 7.5), panel.rows * 4.5)
        return max(by_rows, 70 if panel.rows else min(max(0.68 * width, min(width, 85)), 230))
    rows, columns = len(panel.row_names), len(panel.column_names)
    if isinstance(panel, MessageGrid):
        return rows * float(np.clip(400 / rows, 7, 18))
    return float(np.clip(width * rows / max(columns, 1), rows * 6.5, max(width, rows * 8)))


def with_affordable_names(group: Group) -> Group:
    """Thousands of names are slow to draw. The columns' go first, where the rows repeat them."""
    panels = group.panels
    across = 0 if group.share_x else sum(len(each.x.axis.ticks or ()) for each in panels)
    down = 0 if group.share_y else sum(len(each.y.axis.ticks or ()) for each in panels)
    if across + down <= _MOST_NAMES:
        return group
    if down <= 2 * _MOST_NAMES and all(each.x.axis.ticks == each.y.axis.ticks for each in panels):
        panels = [each._replace(x=_bare(each.x, "in the order of the rows")) for each in panels]
        return replace(group, panels=panels)
    notes.warning(
        f"The figure leaves out {across + down:,} names of rows and columns;"
        " draw fewer panels to see them."
    )
    panels = [
        p._replace(x=_bare(p.x) if across else p.x, y=_bare(p.y) if down else p.y) for p in panels
    ]
    return replace(group, panels=panels)


def _bare(scale: Scale, remark: str = "") -> Scale:
    label = ", ".join(filter(None, [scale.axis.label, remark]))
    return replace(scale, axis=replace(scale.axis, label=label, ticks=()))
