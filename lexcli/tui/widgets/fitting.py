"""Adapt a chart to a panel of the screen."""

from dataclasses import replace

from lexcli.charts.model import Chart, Heatmap, Plot, RegionMap

_ROWS_FOR_LABELS = 13
_COLUMNS_FOR_NOTES = 68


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
    if not isinstance(chart, Plot) or height >= _ROWS_FOR_LABELS:
        return chart
    top = chart.top and replace(chart.top, label="")
    return replace(chart, x=replace(chart.x, label=""), y=replace(chart.y, label=""), top=top)
