"""Any chart as a group of panels, with its scales and its key settled for both renderers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lexcli.charts import crowding
from lexcli.charts.model import (
    GUIDE,
    Axis,
    Chart,
    Graph,
    Heatmap,
    Labels,
    Layer,
    Panel,
    Panels,
    Plot,
    RegionMap,
)
from lexcli.charts.palette import DIVERGING, RAMP, SEQUENTIAL, SERIES_COUNT, value_range
from lexcli.charts.scales import Scale, fit_x, fit_y

Keys = dict[str, list[Layer]]
"""Each label of a legend, with the layers whose look it explains."""


class ColourBar(NamedTuple):
    colours: tuple[str, ...]
    scale: Scale


class Framed(NamedTuple):
    """A panel with its scales, and the keys that hold in it alone."""

    chart: Panel
    x: Scale
    y: Scale
    top: Scale | None
    keys: Keys


@dataclass(frozen=True)
class Group:
    title: str
    panels: Sequence[Framed]
    keys: Keys
    keys_title: str
    colour_bar: ColourBar | None
    share_x: bool
    share_y: bool


def grouped(chart: Chart, letters: int, most_series: int = SERIES_COUNT) -> Group:
    """`letters` is the room along a panel's x axis, and `most_series` the room in its legend."""
    group = chart if isinstance(chart, Panels) else Panels(chart.title, [replace(chart, title="")])
    plots = [each for each in group.charts if isinstance(each, Plot)]
    heatmaps = [each for each in group.charts if isinstance(each, Heatmap)]
    panels: Sequence[Panel] = group.charts
    colour_bar, keys_title = None, ""
    if len(plots) == len(panels) > 0:
        plots, colour_bar = _uncrowded(plots, most_series)
        panels = [crowding.turned_if_cramped(plot, letters) for plot in plots]
        keys_title = "" if colour_bar else plots[0].legend_title
    elif heatmaps:
        colour_bar = _colour_bar(heatmaps)
        limits = colour_bar.scale.limits
        panels = [replace(p, limits=limits) if isinstance(p, Heatmap) else p for p in panels]

    turned = any(_axes(a)[0] != _axes(b)[0] for a, b in zip(panels, group.charts, strict=True))
    share_x, share_y = (True, group.share_x) if turned else (group.share_x, True)
    share_x = share_x and all(_axes(each)[0] == _axes(panels[0])[0] for each in panels)
    share_y = share_y and all(_axes(each)[1] == _axes(panels[0])[1] for each in panels)
    below = [each.layers if isinstance(each, Plot) else () for each in panels]
    above = [each.top_layers if isinstance(each, Plot) else () for each in panels]
    both = [[*lower, *upper] for lower, upper in zip(below, above, strict=True)]
    xs = _scales(fit_x, [_axes(each)[0] for each in panels], below, share_x)
    ys = _scales(fit_y, [_axes(each)[1] for each in panels], both, share_y)
    tops = [
        fit_x(each.top, each.top_layers) if isinstance(each, Plot) and each.top else None
        for each in panels
    ]
    keys, own_keys = _keys(both)
    framed = list(map(Framed, panels, xs, ys, tops, own_keys))
    return Group(group.title, framed, keys, keys_title, colour_bar, share_x, share_y)


def first_panels(chart: Panels, count: int) -> Panels:
    if count >= len(chart.charts):
        return chart
    title = f"{chart.title} (the first {count} of {len(chart.charts):,})".strip()
    return replace(chart, title=title, charts=chart.charts[:count])


def _uncrowded(plots: list[Plot], most: int) -> tuple[list[Plot], ColourBar | None]:
    layers = [layer for plot in plots for layer in (*plot.layers, *plot.top_layers)]
    styles = [style for style in crowding.styles_of(layers) if style >= 0]
    if max(len(crowding.styles_of(plot.layers)) for plot in plots) <= SERIES_COUNT:
        return plots, None
    if len(plots[0].levels):
        scale = crowding.level_scale(plots[0])
        return [crowding.shaded(plot, scale) for plot in plots], ColourBar(RAMP, scale)
    if not any(crowding.series_names(plot.layers) for plot in plots):
        return list(map(crowding.alike, plots)), None
    if len(styles) > most:
        return [crowding.foremost(plot, styles, most) for plot in plots], None
    return plots, None


def _colour_bar(heatmaps: Sequence[Heatmap]) -> ColourBar:
    first = heatmaps[0]
    values = [np.asarray(each.limits or each.values, float).ravel() for each in heatmaps]
    limits = value_range(np.concatenate(values), first.diverging)
    scale = Scale(Axis(first.value_label), *limits)
    return ColourBar(DIVERGING if first.diverging else SEQUENTIAL, scale)


def _axes(panel: Panel) -> tuple[Axis, Axis]:
    if isinstance(panel, Plot):
        return panel.x, panel.y
    if isinstance(panel, Graph):
        return Axis(ticks=()), Axis(ticks=())
    if isinstance(panel, RegionMap):
        limits = -panel.extent, panel.extent
        return Axis(panel.x_label, limits=limits), Axis(panel.y_label, limits=limits)
    down = Axis.named(panel.row_label, panel.row_names)
    down = replace(down, limits=(len(panel.row_names) - 0.5, -0.5))
    return Axis.named(panel.column_label, panel.column_names), down


def _scales(
    fit: Callable[[Axis, Sequence[Layer]], Scale],
    axes: Sequence[Axis],
    layers: Sequence[Sequence[Layer]],
    shared: bool,
) -> list[Scale]:
    if shared and axes:
        return [fit(axes[0], [layer for some in layers for layer in some])] * len(axes)
    return list(map(fit, axes, layers))


def _keys(panels: Sequence[Sequence[Layer]]) -> tuple[Keys, list[Keys]]:
    """The common legend, and for each panel the keys whose look means something else in another."""
    labelled = [[x for x in layers if x.label and not isinstance(x, Labels)] for layers in panels]
    meanings: dict[object, set[tuple[str, ...]]] = {}
    for layers in labelled:
        for look in set(map(_look, layers)):
            labels = dict.fromkeys(layer.label for layer in layers if _look(layer) == look)
            meanings.setdefault(look, set()).add(tuple(labels))
    own = [[x for x in layers if len(meanings[_look(x)]) > 1] for layers in labelled]
    common = [x for layers in labelled for x in layers if len(meanings[_look(x)]) == 1]
    return _listed(common), list(map(_listed, own))


def _look(layer: Layer) -> object:
    return type(layer), layer.style, getattr(layer, "faint", 0), getattr(layer, "prominent", 0)


def _listed(layers: Sequence[Layer]) -> Keys:
    """Each label once. One that stands for several series has its key in grey."""
    by_label: Keys = {}
    for layer in layers:
        by_label.setdefault(layer.label, []).append(layer)
    keys: Keys = {}
    for label, same in by_label.items():
        kinds = {type(layer): layer for layer in same}
        several = len({layer.style for layer in same if type(layer) is type(same[0])}) > 1
        keys[label] = [replace(x, style=GUIDE) if several else x for x in kinds.values()]
    return keys
