"""One chart's part of a figure: its title, its panels and its key. Lengths are in points.

Margins are measured here, not left to matplotlib's layout engine, which takes most of the time in
a figure of many panels and gives up on a crowded one.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from lexcli.charts import figure_grids as grids
from lexcli.charts.figure_axes import depth_of_names, set_scale
from lexcli.charts.figure_graph import draw_graph
from lexcli.charts.figure_keys import BAR_ROOM, BAR_THICKNESS, Legend, draw_colour_bar, end_labels
from lexcli.charts.figure_plot import draw_layers, key_of
from lexcli.charts.figure_sizes import (
    body_height,
    least_height,
    least_width,
    panels_of,
    wanted_columns,
    with_affordable_names,
)
from lexcli.charts.figure_text import LABEL, TICK, TITLE, height_of, plain, width_of, wrapped
from lexcli.charts.groups import Framed, Keys, grouped
from lexcli.charts.model import (
    Axis,
    Chart,
    Graph,
    Heatmap,
    MessageGrid,
    Panels,
    Plot,
    RegionMap,
)
from lexcli.charts.scales import Scale
from lexcli.charts.trees import tree_height

LEAST_BODY = 24
_PAD, _OVERHANG = 4, 10
"""Around things, and beyond the end of an axis for the name of its last tick."""
_MOST_SERIES = 24
_TREE_SHARE = 0.22


class Block:
    """Measured for a width, and then drawn at any height."""

    def __init__(self, chart: Chart, width: float, compact: bool) -> None:
        charts = panels_of(chart)
        most = int((width - 30) / least_width(charts, compact))
        self.rows = math.ceil(len(charts) / max(min(wanted_columns(len(charts)), most), 1))
        self.columns = math.ceil(len(charts) / self.rows)
        self.width, self.alone = width, not isinstance(chart, Panels)
        letters = int((width - 45) / self.columns / 4.6)
        self.group = group = with_affordable_names(grouped(chart, letters, _MOST_SERIES))
        self.name_room = 0.36 * (width if group.share_y else width / self.columns)
        self.ends = end_labels(group.panels, 0.3 * width / self.columns)
        self._measure_across()
        self._measure_down()

    def _measure_across(self) -> None:
        group, panels = self.group, self.group.panels
        rough = self.width / self.columns * 0.75
        tall = max(body_height(each.chart, rough) for each in panels)
        names = max(depth_of_names(each.y, "y", 9e9, self.name_room) for each in panels)
        self.one_y_label = len({each.y.axis.label for each in panels}) == 1
        reach = tall * (self.rows if self.one_y_label else 1) + 20
        self.y_labels = [wrapped(each.y.axis.label, LABEL, reach) for each in panels]
        label = max(height_of(text, LABEL) for text in self.y_labels) + _PAD
        self.left = max(_PAD + label + names, _OVERHANG)
        self.gutter = _OVERHANG + (0 if group.share_y else names)
        self.gutter += 0 if self.one_y_label else label
        room = self.width - self.left - _OVERHANG - self.gutter * (self.columns - 1)
        self.cell = max(room / self.columns, LEAST_BODY)
        has_tree = any(getattr(each.chart, "tree", None) for each in panels)
        self.tree = min(_TREE_SHARE * self.cell, 110) if has_tree else 0
        self.body_width = self.cell - self.tree - max(ends.width for ends in self.ends)
        self.body = max(body_height(each.chart, self.body_width) for each in panels)
        self.least_body = max(least_height(each.chart, self.body) for each in panels)
        stacked = max(ends.height for ends in self.ends)
        self.body, self.least_body = max(self.body, stacked), max(self.least_body, stacked)

    def _measure_down(self) -> None:
        group, panels = self.group, self.group.panels
        span = self.width - self.left + _OVERHANG - 2 * _PAD  # Of what is centred on the panels.
        each_span = span if self.columns == 1 else self.cell + _OVERHANG - _PAD
        self.title_size = LABEL if self.cell > 110 else TICK
        self.heading_size = TITLE if self.width > 160 else LABEL
        self.title = wrapped(group.title, self.heading_size, self.width - 2 * _PAD)
        self.titles = [wrapped(p.chart.title, self.title_size, each_span, 2) for p in panels]
        self.legends = [Legend(self._artists(each.keys), each_span) for each in panels]
        self.top_labels = [
            wrapped(p.top.axis.label, LABEL, each_span, 1) if p.top else "" for p in panels
        ]
        self.top_axis = max(
            depth_of_names(each.top, "x", self.body_width) + height_of(text, LABEL) + _PAD
            if each.top
            else 0
            for each, text in zip(panels, self.top_labels, strict=True)
        )
        self.over = self.top_axis + max(legend.height for legend in self.legends) + _PAD
        self.above = self.over + max(height_of(text, self.title_size) for text in self.titles)
        self.head = _PAD + height_of(self.title, self.heading_size) + (_PAD if self.title else 0)

        self.one_x_label = len({each.x.axis.label for each in panels}) == 1
        reach = span if self.one_x_label else each_span
        self.x_labels = [wrapped(each.x.axis.label, LABEL, reach, 2) for each in panels]
        label = max(height_of(text, LABEL) for text in self.x_labels) + _PAD
        self.x_names = max(
            depth_of_names(p.x, "x", self.body_width, self.name_room) for p in panels
        )
        self.x_names = max(self.x_names, 15 if self.tree else 0)
        below = max(self.x_names + label, 36 if self.tree else 0)
        self.between = _PAD + (0 if group.share_x else self.x_names)
        self.between = max(self.between if self.one_x_label else below, 18 if self.tree else 0)
        self.below = below + _PAD

        keys = self._artists(group.keys)
        for each in panels:
            keys |= grids.grid_keys(each.chart)
        self.legend = Legend(keys, self.width - 4 * _PAD, group.keys_title)
        graphs = [each.chart for each in panels if isinstance(each.chart, Graph)]
        self.notes = "\n".join(
            wrapped(f"{name}: {note}", TICK, self.width - 2 * _PAD, 2)
            for graph in graphs
            for name, note in zip(graph.nodes, graph.notes, strict=False)
        )
        trees = [p.chart.tree for p in panels if isinstance(p.chart, Heatmap) and p.chart.tree]
        self.tree_label = wrapped(trees[0].label, TICK, self.tree + 2, 2) if trees else ""
        if self.tree_label and ("…" in self.tree_label or not self.alone):
            words = f"{'Tree' if self.alone else 'Trees'}: {trees[0].label}"
            self.tree_label, self.notes = "", wrapped(words, TICK, self.width - 2 * _PAD)
        self.foot = self.below + (BAR_ROOM if group.colour_bar else 0) + self.legend.height
        self.foot += height_of(self.notes, TICK) + _PAD

    @property
    def margins(self) -> float:
        """All of the height but the panels' bodies."""
        return self.head + self.rows * self.above + (self.rows - 1) * self.between + self.foot

    def draw(self, figure: Any, left: float, top: float, drawn: Callable[[], None]) -> None:
        """Draw with the top left corner here, and call `drawn` after each panel."""
        page = figure.get_size_inches() * 72

        def at(x: float, y: float) -> tuple[float, float]:
            return (left + x) / page[0], 1 - (top + y) / page[1]

        def add_axes(x: float, y: float, width: float, height: float) -> Any:
            return figure.add_axes((*at(x, y + height), width / page[0], height / page[1]))

        def write(x: float, y: float, text: str, size: float, **how: Any) -> None:
            if text:
                figure.text(
                    *at(x, y), plain(text), size=size, **{"ha": "center", "va": "top"} | how
                )

        def centred(width: float) -> float:
            """On the panels, as far as the edges allow."""
            return min(max(middle, _PAD + width / 2), self.width - _PAD - width / 2)

        middle = (self.left + self.width - _OVERHANG - (self.tree if self.alone else 0)) / 2
        first, pitch = self.head + self.above, self.above + self.body + self.between
        for number, panel in enumerate(self.group.panels):
            row, column = divmod(number, self.columns)
            x, y = self.left + column * (self.cell + self.gutter), first + row * pitch
            axes = add_axes(x, y, self.body_width, self.body)
            self._draw_panel(axes, panel)
            self._label_panel(axes, number)
            self.ends[number].draw(axes, self.body_width, self.body)
            if isinstance(panel.chart, Heatmap) and (tree := panel.chart.tree):
                beside = add_axes(x + self.body_width + 2, y, self.tree - 2, self.body)
                grids.draw_tree(beside, tree)
                set_scale(beside, "x", Scale(Axis(), 0, 1.04 * tree_height(tree)), self.tree)
                # A tick at 0 would run into the name of the last column.
                beside.set_xticks([tick for tick in beside.get_xticks() if tick])
                beside.set_xlabel(plain(self.tree_label), size=TICK)
            drawn()

        bottom = first + self.rows * pitch - self.between - self.above
        if self.alone:
            shift = (centred(width_of(self.title, self.heading_size)) - self.left) / self.body_width
            pad = self.above + _PAD
            axes.set_title(plain(self.title), size=self.heading_size, x=shift, y=1, pad=pad)
        else:
            write(
                centred(width_of(self.title, self.heading_size)),
                _PAD,
                self.title,
                self.heading_size,
            )
            if self.one_x_label:
                write(middle, bottom + self.x_names + _PAD, self.x_labels[0], LABEL)
            if self.one_y_label:
                upright = {"rotation": 90, "ha": "left", "va": "center", "ma": "center"}
                write(_PAD, (first + bottom) / 2, self.y_labels[0], LABEL, **upright)
        y = bottom + self.below
        if bar := self.group.colour_bar:
            length = min(0.75 * (self.width - self.left), 170)
            beneath = add_axes(middle - length / 2, y + 2, length, BAR_THICKNESS)
            draw_colour_bar(beneath, bar, length, 2 * (self.width - middle))
            y += BAR_ROOM
        anchor = {"bbox_to_anchor": at(centred(self.legend.width), y), "loc": "upper center"}
        self.legend.draw(
            axes if self.alone else figure, bbox_transform=figure.transFigure, **anchor
        )
        write(
            centred(width_of(self.notes, TICK)), y + self.legend.height, self.notes, TICK, ma="left"
        )

    def _draw_panel(self, axes: Any, panel: Framed) -> None:
        chart, size = panel.chart, np.array([self.body_width, self.body])
        if isinstance(chart, Graph):
            draw_graph(axes, chart, size)
            return
        set_scale(axes, "x", panel.x, size[0], self.name_room)
        set_scale(axes, "y", panel.y, size[1], self.name_room)
        if isinstance(chart, Heatmap):
            grids.draw_heatmap(axes, chart, size)
        elif isinstance(chart, MessageGrid):
            grids.draw_messages(axes, chart, size)
        elif isinstance(chart, RegionMap):
            grids.draw_region_map(axes, chart)
        else:
            draw_layers(axes, chart.layers, panel.x, panel.y, size)
            if chart.rows and any(getattr(each, "horizontal", False) for each in chart.layers):
                axes.grid(axis="y", color="#ececec", linewidth=0.5)

    def _label_panel(self, axes: Any, number: int) -> None:
        group, panel = self.group, self.group.panels[number]
        lowest = number + self.columns >= len(group.panels)
        if group.share_x and not lowest:
            axes.tick_params(labelbottom=False)
        if group.share_y and number % self.columns:
            axes.tick_params(labelleft=False)
        if self.alone or not self.one_x_label:
            axes.set_xlabel(plain(self.x_labels[number]))
        if self.alone or not self.one_y_label:
            axes.set_ylabel(plain(self.y_labels[number]))
        if panel.top and isinstance(panel.chart, Plot):
            upper, size = axes.twiny(), np.array([self.body_width, self.body])
            axes.set(zorder=1, facecolor="none")
            upper.spines.top.set_visible(True)
            set_scale(upper, "x", panel.top, self.body_width)
            upper.set_xlabel(plain(self.top_labels[number]))
            draw_layers(upper, panel.chart.top_layers, panel.top, panel.y, size)
        over = (0.5, 1 + (self.top_axis + 2) / self.body)
        self.legends[number].draw(axes, loc="lower center", bbox_to_anchor=over)
        axes.set_title(plain(self.titles[number]), size=self.title_size, y=1, pad=self.over)

    def _artists(self, keys: Keys) -> dict[str, Any]:
        direct = {layer.label for ends in self.ends for layer in ends.curves}
        return {label: key_of(layers) for label, layers in keys.items() if label not in direct}
