"""Charts as Rich text, for the command line and the TUI."""

from rich.text import Text

from lexcli.charts.model import Chart, Heatmap, Plot
from lexcli.charts.text_grids import draw_heatmap, draw_region_map, heatmap_margin

MOST_ROWS = 60


def draw(chart: Chart, width: int, height: int, colour: bool = True) -> Text:
    """The chart in at most `width` × `height` cells. Without `colour`, shades become textures."""
    if isinstance(chart, Plot):
        from lexcli.charts.text_plot import draw_plot  # plotext is slow to load.

        lines = draw_plot(chart, max(width, 12), height)
    elif isinstance(chart, Heatmap):
        lines = draw_heatmap(chart, width, height, colour)
    else:
        lines = draw_region_map(chart, width, height, colour)
    for line in lines:
        line.truncate(width, overflow="ellipsis")
    return Text("\n", no_wrap=True).join(lines[:height])


def natural_height(chart: Chart, width: int, usual: int) -> int:
    """The rows that a chart wants where the screen can scroll."""
    if isinstance(chart, Heatmap):
        return min(len(chart.row_names), MOST_ROWS) + heatmap_margin(chart)
    if isinstance(chart, Plot) and chart.rows:
        from lexcli.charts.text_plot import plot_margin

        return chart.rows + plot_margin(chart, width)
    return usual
