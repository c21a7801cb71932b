"""Charts as Rich text, for the command line and the TUI."""

import math
from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from lexcli.charts.crowding import needs_panels, series_names, small_multiples, turned_if_cramped
from lexcli.charts.groups import Framed, Group, first_panels, grouped
from lexcli.charts.model import Chart, Graph, Heatmap, MessageGrid, Panels, Plot, RegionMap
from lexcli.charts.text_grids import draw_heatmap, draw_region_map, heatmap_height, heatmap_width
from lexcli.charts.text_keys import colour_bar_item, flowed, legend_items
from lexcli.charts.text_language import draw_graph, draw_messages, messages_height
from lexcli.core.text import printable

MOST_ROWS = 60
"""Of one grid."""
MOST_LINES = 130
"""Of one chart, where the screen can scroll."""
GUTTER = 2
_MOST_MULTIPLES = 24
_NARROWEST_PLOT, _LOWEST_PLOT = 30, 9
_FRAME_ROWS, _Y_NAMES = 3, 8
_LEGEND_LINES = 4


def draw(chart: Chart, width: int, height: int, colour: bool = True) -> Text:
    """The chart in at most `width` × `height` cells. Without `colour`, shades become textures."""
    if isinstance(chart, Plot) and _splits(chart) and natural_height(chart, width, 0) <= height:
        chart = small_multiples(chart, backdrop=False)
    if isinstance(chart, Panels):
        lines = _draw_panels(chart, width, height, colour)
    elif isinstance(chart, Plot):
        group = _grouped(chart, width)
        head = _heading(group, width, max(min(height // 4, _LEGEND_LINES), 1))
        foot = _footing(group, width)
        room = height - len(head) - len(foot)
        lines = head + _draw_panel(group, group.panels[0], width, room, colour) + foot
    else:
        lines = _draw_grid(chart, width, height, colour)
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Text("\n", no_wrap=True).join(lines[:height])


def natural_height(chart: Chart, width: int, usual: int) -> int:
    """The rows that a chart wants where the screen can scroll."""
    if isinstance(chart, Plot) and _splits(chart):
        chart = small_multiples(chart, backdrop=False)
    if isinstance(chart, Heatmap):
        return heatmap_height(chart, width, MOST_ROWS)
    if isinstance(chart, MessageGrid):
        return messages_height(chart, width, MOST_ROWS)
    if isinstance(chart, Graph):
        return min(1 + len(chart.nodes) + len(chart.edges), MOST_ROWS)
    if isinstance(chart, RegionMap):
        return usual
    if isinstance(chart, Panels) and not chart.charts:
        return 1
    columns, each = _columns(chart, width) if isinstance(chart, Panels) else (1, width)
    group = _grouped(chart, each)
    around = len(_heading(group, width, _LEGEND_LINES)) + len(_footing(group, width))
    rows = math.ceil(len(group.panels) / columns)
    usual = max(usual - around, _LOWEST_PLOT) if rows == 1 else 14 if rows == 2 else 10
    tall = max(_panel_height(group, panel, each, usual) for panel in group.panels)
    return around + min(rows, max(MOST_LINES // tall, 1)) * min(tall, MOST_LINES)


def is_small(chart: Chart, width: int) -> bool:
    """Whether the chart can do with this width and the usual height."""
    if isinstance(chart, Plot):
        return not (_splits(chart) or turned_if_cramped(chart, width - _Y_NAMES).rows)
    return isinstance(chart, RegionMap)


def side_by_side(panels: Sequence[Sequence[Text]], each: int) -> list[Text]:
    lines = []
    for number in range(max(map(len, panels))):
        parts = [panel[number].copy() if number < len(panel) else Text() for panel in panels]
        for part in parts:
            part.truncate(each, overflow="ellipsis")
        for part in parts[:-1]:
            part.append(" " * (each + GUTTER - part.cell_len), "not bold not italic")
        lines.append(Text().join(parts))
    return lines


def _splits(plot: Plot) -> bool:
    return needs_panels(plot) and len(series_names(plot.layers)) <= _MOST_MULTIPLES


def _grouped(chart: Chart, width: int) -> Group:
    return grouped(chart, letters=width - _Y_NAMES)


def _columns(chart: Panels, width: int) -> tuple[int, int]:
    """How many panels go in a row, and the width of each."""
    least = max(
        heatmap_width(each)
        if isinstance(each, Heatmap)
        else _NARROWEST_PLOT
        if isinstance(each, Plot | RegionMap) and not getattr(each, "rows", 0)
        else 2 * _NARROWEST_PLOT
        for each in chart.charts
    )
    rows = math.ceil(len(chart.charts) / max((width + GUTTER) // (least + GUTTER), 1))
    columns = math.ceil(len(chart.charts) / rows)
    return columns, (width + GUTTER) // columns - GUTTER


def _draw_panels(chart: Panels, width: int, height: int, colour: bool) -> list[Text]:
    if not chart.charts:
        return [Text(printable(chart.title), "bold")]
    columns, each = _columns(chart, width)
    group = _grouped(chart, each)
    most_lines = max(min(height // 4, _LEGEND_LINES), 1)
    room = height - len(_heading(group, width, most_lines)) - len(_footing(group, width))
    least = max(_panel_height(group, panel, each, _LOWEST_PLOT) for panel in group.panels)
    rows = min(math.ceil(len(group.panels) / columns), max(room // least, 1))
    group = replace(group, title=first_panels(chart, rows * columns).title)
    lines = _heading(group, width, most_lines)
    tall = (height - len(lines) - len(_footing(group, width))) // rows
    for start in range(0, rows * columns, columns):
        row = group.panels[start : start + columns]
        lines += side_by_side([_draw_panel(group, x, each, tall, colour) for x in row], each)
    return lines + _footing(group, width)


def _draw_grid(
    chart: Heatmap | MessageGrid | Graph | RegionMap, width: int, height: int, colour: bool
) -> list[Text]:
    if isinstance(chart, Heatmap):
        return draw_heatmap(chart, width, height, colour)
    if isinstance(chart, MessageGrid):
        return draw_messages(chart, width, height, colour)
    if isinstance(chart, Graph):
        return draw_graph(chart, width, height)
    return draw_region_map(chart, width, height, colour)


def _draw_panel(group: Group, panel: Framed, width: int, height: int, colour: bool) -> list[Text]:
    if not isinstance(panel.chart, Plot):
        return _draw_grid(panel.chart, width, height, colour)
    from lexcli.charts.text_plot import draw_frame  # plotext is slow to load.

    over, under = _around(group, panel, width)
    rows = height - _margin(group, panel, width)
    if panel.chart.rows and rows >= panel.chart.rows:  # Each name gets as many rows as the others.
        rows -= rows % panel.chart.rows
    return over + draw_frame(panel, max(width, 12), max(rows, 2)) + under


def _panel_height(group: Group, panel: Framed, width: int, usual: int) -> int:
    if not isinstance(panel.chart, Plot):
        return natural_height(panel.chart, width, usual)
    return panel.chart.rows + _margin(group, panel, width) if panel.chart.rows else usual


def _margin(group: Group, panel: Framed, width: int) -> int:
    """The rows of a plot that are not canvas."""
    return sum(map(len, _around(group, panel, width))) + _FRAME_ROWS + (panel.top is not None)


def _around(group: Group, panel: Framed, width: int) -> tuple[list[Text], list[Text]]:
    """The lines over and under a plot that are its own, not the group's."""
    assert isinstance(panel.chart, Plot)
    over = [Text(printable(panel.chart.title), "bold")] if panel.chart.title else []
    items = [] if _common_label(group, "y") is not None else [_italic(panel.y.axis.label)]
    over += flowed(items + legend_items(panel.keys, panel.chart.layers), width, 2)
    over += [_centred(panel.top.axis.label, width)] if panel.top and panel.top.axis.label else []
    under = [] if _common_label(group, "x") is not None else [_centred(panel.x.axis.label, width)]
    return over, under


def _common_label(group: Group, axis: str) -> str | None:
    plots = [panel for panel in group.panels if isinstance(panel.chart, Plot)]
    labels = {getattr(panel, axis).axis.label for panel in plots} or {""}
    return labels.pop() if len(labels) == 1 else None


def _heading(group: Group, width: int, most_lines: int) -> list[Text]:
    """The title, then the y label and the legend, kept off the canvas so as to hide no data."""
    plots = [panel.chart for panel in group.panels if isinstance(panel.chart, Plot)]
    label = _common_label(group, "y")
    items = [_italic(label)] if label else []
    items += [colour_bar_item(group.colour_bar)] if group.colour_bar and plots else []
    # A line's marks depend on the others in its panel, so the key follows the fullest panel.
    layers = max(([*plot.layers, *plot.top_layers] for plot in plots), key=len, default=[])
    items += legend_items(group.keys, layers, group.keys_title)
    title = [Text(printable(group.title), "bold")] if group.title else []
    return title + flowed(items, width, most_lines)


def _footing(group: Group, width: int) -> list[Text]:
    label = _common_label(group, "x")
    return [_centred(label, width)] if label else []


def _italic(label: str) -> Text:
    return Text(printable(label), "italic")


def _centred(label: str, width: int) -> Text:
    return Text(printable(label).center(width).rstrip(), "italic")
