"""Ways to keep a plot readable when it has many series or many names."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lexcli.charts.model import (
    GUIDE,
    Axis,
    Band,
    Intervals,
    Labels,
    Layer,
    Line,
    Means,
    Panels,
    Plot,
    Points,
    Rules,
)
from lexcli.charts.palette import BACKDROP, SERIES_COUNT, shade
from lexcli.charts.scales import Scale

_MOST_BACKDROP_POINTS = 4000


def styles_of(layers: Sequence[Layer]) -> list[int]:
    return sorted({each.style for each in layers if not isinstance(each, Labels)} - {GUIDE})


def series_names(layers: Sequence[Layer]) -> dict[int, str]:
    """For each style that has one, the first label that no other style shares."""
    users: dict[str, set[int]] = {}
    for layer in layers:
        users.setdefault(layer.label, set()).add(layer.style)
    names: dict[int, str] = {}
    for layer in sorted(layers, key=_is_secondary):
        if layer.label and layer.style != GUIDE and len(users[layer.label]) == 1:
            names.setdefault(layer.style, layer.label)
    return names


def _is_secondary(layer: Layer) -> bool:
    return isinstance(layer, Band | Rules) or getattr(layer, "faint", False)


def needs_panels(plot: Plot) -> bool:
    """Whether it has more named series than a reader can match with a legend."""
    return len(series_names(plot.layers)) > SERIES_COUNT and not len(plot.levels)


def small_multiples(plot: Plot, backdrop: bool) -> Panels:
    """A panel for each series, with the guides, and the other series behind it in grey."""
    names = series_names(plot.layers)
    behind = _backdrop(plot.layers) if backdrop else []
    panels = []
    for style, name in sorted(names.items()):
        layers = [
            replace(layer, label="" if layer.label == name else layer.label, style=0)
            if layer.style == style
            else layer
            for layer in plot.layers
            if layer.style == style or layer.style not in names
        ]
        panels.append(replace(plot, title=name, layers=[*behind, *layers], legend_title=""))
    by = f", by {plot.legend_title}" if plot.legend_title and plot.title else ""
    return Panels(plot.title + by, panels)


def _backdrop(layers: Sequence[Layer]) -> list[Layer]:
    main = [each for each in layers if each.style != GUIDE and not _is_secondary(each)]
    lines: list[Layer] = [each for each in main if isinstance(each, Line | Means)]
    chosen = lines or [each for each in main if isinstance(each, Points)]
    parts = []
    for layer in chosen:
        points = np.array([layer.x, layer.y], float)
        most = min(max(_MOST_BACKDROP_POINTS // len(chosen), 2), points.shape[1])
        kept = np.linspace(0, points.shape[1] - 1, most).astype(int)
        parts += [points[:, kept], np.full((2, 1), np.nan)]
    if not parts:
        return []
    x, y = np.hstack(parts)
    return [(Line if lines else Points)(x, y, "all the others", BACKDROP)]


def shaded(plot: Plot, scale: Scale) -> Plot:
    """Each series in the shade of its level, which a colour bar then explains."""
    uses = Counter(label for label, _ in {(layer.label, layer.style) for layer in plot.layers})

    def paint(layer: Layer) -> Layer:
        if not 0 <= layer.style < len(plot.levels):
            return layer
        label = layer.label if uses[layer.label] > len(plot.levels) / 2 else ""
        return replace(
            layer, label=label, style=shade(float(scale.place(plot.levels[layer.style])))
        )

    return _repainted(plot, paint)


def level_scale(plot: Plot) -> Scale:
    """Logarithmic if that spreads the levels more evenly."""
    levels = np.unique(plot.levels)
    limits = float(levels[0]), float(levels[-1])
    scales = [Scale.fit(Axis(plot.legend_title, log, limits), [levels]) for log in (False, True)]
    usable = scales if levels[0] > 0 else scales[:1]
    return min(usable, key=lambda scale: np.diff(scale.place(levels)).max(initial=0))


def alike(plot: Plot) -> Plot:
    """Many nameless series, such as repeated runs, in one colour."""
    return _repainted(plot, lambda layer: replace(layer, style=min(layer.style, 0)))


def foremost(plot: Plot, styles: Sequence[int], most: int) -> Plot:
    """The first of these series as they are, over the rest in grey."""
    kept, label = {GUIDE, *styles[: most - 1]}, f"{len(styles) - most + 1:,} others"
    others = [
        (Line if isinstance(each, Line | Means) else Points)(each.x, each.y, label, GUIDE)
        for each in plot.layers
        if each.style not in kept and not _is_secondary(each) and not isinstance(each, Labels)
    ]
    return replace(plot, layers=others + [each for each in plot.layers if each.style in kept])


def _repainted(plot: Plot, paint: Callable[[Layer], Layer]) -> Plot:
    layers, top_layers = (list(map(paint, side)) for side in (plot.layers, plot.top_layers))
    return replace(plot, layers=layers, top_layers=top_layers)


def turned_if_cramped(plot: Plot, letters: int) -> Plot:
    """Conditions go down the side, a row for each, if their names exceed `letters` in a line."""
    names = [name for _, name in plot.x.ticks or ()]
    if (
        not names
        or len(names) * (max(map(len, names)) + 2) <= letters
        or not any(isinstance(each, Intervals) and not each.horizontal for each in plot.layers)
        or not all(isinstance(each, Intervals | Points | Rules | Labels) for each in plot.layers)
    ):
        return plot

    def turn(layer: Layer) -> Layer:
        layer = replace(layer, x=layer.y, y=layer.x)
        return replace(layer, horizontal=True) if isinstance(layer, Intervals) else layer

    first, last = Scale.fit(plot.x, [layer.x for layer in plot.layers]).limits
    down = replace(plot.x, limits=(last, first))
    series = len({each.style for each in plot.layers if isinstance(each, Intervals)})
    rows = len(names) * (1 if series == 1 else min(series, SERIES_COUNT) + 1)
    return replace(_repainted(plot, turn), x=plot.y, y=down, rows=rows)


def dodged(layers: Sequence[Layer], x: Scale, y: Scale, step: float) -> list[Layer]:
    """Series of intervals that share a place, set apart by at most `step` of the axis.

    The points of a series move with its intervals.
    """
    intervals = [layer for layer in layers if isinstance(layer, Intervals)]
    styles = list(dict.fromkeys(layer.style for layer in intervals))
    if len(styles) < 2:
        return list(layers)
    name, scale = ("y", y) if intervals[0].horizontal else ("x", x)
    each = [np.unique(scale.place(getattr(layer, name))) for layer in intervals]
    places = np.unique(np.concatenate(each))
    if len(places) == sum(map(len, each)):
        return list(layers)
    step = min(step, np.diff(places[np.isfinite(places)]).min(initial=1) / (len(styles) + 1))
    step *= -1 if name == "y" else 1  # The first series goes on top.

    def moved(layer: Layer) -> Layer:
        if layer.style not in styles or not isinstance(layer, Intervals | Points | Line):
            return layer
        shift = step * (styles.index(layer.style) - (len(styles) - 1) / 2)
        values = scale.value(scale.place(getattr(layer, name)) + shift)
        return replace(layer, y=values) if name == "y" else replace(layer, x=values)

    return list(map(moved, layers))
