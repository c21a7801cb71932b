"""Adapt a chart to a panel of the screen."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lexcli.charts.model import Chart, Heatmap, Layer, Line, Points, RegionMap

_ROWS_FOR_LABELS = 13
_COLUMNS_FOR_NOTES = 68
_COLUMNS_A_MARK = 7


def fitted(chart: Chart, width: int, height: int) -> Chart:
    """Where rows are few they go to the data, and the title has to speak for the axes."""
    if isinstance(chart, RegionMap):
        return chart if len(chart.title) <= width else replace(chart, title="Words and their steps")
    if isinstance(chart, Heatmap):
        if width < _COLUMNS_FOR_NOTES:
            chart = replace(chart, title=chart.title.partition(":")[0], row_label="")
        if height >= len(chart.row_names):
            return chart
        return replace(chart, column_names=[name[:3] for name in chart.column_names])
    chart = replace(chart, layers=list(_told_apart(chart.layers, width // _COLUMNS_A_MARK)))
    if height >= _ROWS_FOR_LABELS:
        return chart
    top = chart.top and replace(chart.top, label="")
    return replace(chart, x=replace(chart.x, label=""), y=replace(chart.y, label=""), top=top)


def _told_apart(layers: Sequence[Layer], marks: int) -> Iterator[Layer]:
    """Lines of Braille differ only in colour, so named ones after the first style get marks."""
    for layer in layers:
        if isinstance(layer, Line) and layer.label and layer.style > 0 and np.size(layer.x):
            x, y = np.asarray(layer.x), np.asarray(layer.y)
            nearest = np.abs(x - np.linspace(x.min(), x.max(), marks)[:, None]).argmin(axis=1)
            yield replace(layer, label="")
            yield Points(x[nearest], y[nearest], layer.label, layer.style)
        else:
            yield layer
