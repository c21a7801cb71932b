"""The plot of one hyperparameter, fitted to its panel of the Sweep screen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexcli.charts.model import Layer, Line, Means, Plot, Points
from lexcli.charts.scales import Scale
from lexcli.runs.labels import label
from lexcli.studies.compare.comparison import Entry
from lexcli.studies.compare.view import pair_chart

_TITLE_COLUMNS, _LEGEND_COLUMNS = 32, 100
_FEW_RUNS = 100


def panel_plot(
    entries: Sequence[Entry], unseen: Points | None, curve: Means | None, size: tuple[int, int]
) -> Plot:
    plot = pair_chart(entries)
    layers = list(plot.layers)
    if plot.top:  # The agents' few runs must stand out from FiLex's thousand.
        layers = list(map(_emphasised, layers))
        plot = replace(plot, top_layers=list(map(_subdued, plot.top_layers)))
    if any(isinstance(layer, Means) for layer in layers):
        # The intervals of two or three runs can be ten bits wide, and would flatten the means.
        heights = [layer.y for layer in (*layers, *plot.top_layers)]
        plot = replace(plot, y=replace(plot.y, limits=Scale.fit(plot.y, heights).limits))
    if curve:  # It takes the place of the agents' trend line.
        curve = curve if size[0] >= _TITLE_COLUMNS else replace(curve, label="")
        layers = [curve, *(layer for layer in layers if not isinstance(layer, Line))]
    if unseen:
        layers.append(unseen)
        plot = replace(plot, x=replace(plot.x, log=True, ticks=None))
    plot = replace(plot, layers=layers)
    if size[0] < _LEGEND_COLUMNS:
        sides = (list(map(_briefly_named, side)) for side in (plot.layers, plot.top_layers))
        plot = replace(plot, layers=next(sides), top_layers=next(sides))
    if size[0] >= _TITLE_COLUMNS:
        return plot
    top = plot.top and replace(plot.top, label=plot.top.label.removesuffix(" (FiLex)"))
    title = label(entries[0].hyperparameter)
    return replace(plot, title=title, y=replace(plot.y, label=""), top=top)


def _briefly_named(layer: Layer) -> Layer:
    """The figure comes last in a legend, so it would be the part that is cut off."""
    brief = layer.label.replace(" Kendall's τ =", "").replace(" FiLex, 95% of runs", "")
    return replace(layer, label=brief)


def _emphasised(layer: Layer) -> Layer:
    if isinstance(layer, Points):
        return replace(layer, prominent=np.size(layer.x) <= _FEW_RUNS)
    return layer


def _subdued(layer: Layer) -> Layer:
    return replace(layer, faint=True) if isinstance(layer, Points) else layer
