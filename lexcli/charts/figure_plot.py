"""Draw the layers of a Plot with matplotlib. Lengths are in points."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lexcli.charts.crowding import dodged
from lexcli.charts.figure_text import TICK, plain, shortened, width_of
from lexcli.charts.model import (
    GUIDE,
    Band,
    Bars,
    Intervals,
    Labels,
    Layer,
    Line,
    Means,
    Points,
    Rules,
)
from lexcli.charts.palette import BACKDROP, SERIES_COUNT, series_style
from lexcli.charts.scales import Scale, bar_spacing
from lexcli.core.arrays import Floats

_MOST_VECTOR_POINTS, _MOST_POINTS = 2000, 50_000
_MOST_MARKED_MEANS = 16
_MOST_LABELS = 200
_DODGE = 7
_DIRECTIONS = [(1, -1), (-1, 1), (1, 1), (-1, -1), (1, 0), (-1, 0), (0, -1), (0, 1)]
_BESIDE, _LED = (3, 9), (8, 16, 28, 44, 64)
"""Distances of a label from its point: of a number, which stays near, and of words."""


def draw_layers(axes: Any, layers: Sequence[Layer], x: Scale, y: Scale, size: Floats) -> None:
    horizontal = any(getattr(layer, "horizontal", False) for layer in layers)
    layers = dodged(layers, x, y, (_DODGE - 2 * horizontal) / size[int(horizontal)])
    curves = sum(isinstance(layer, Means) or _is_bold_line(layer) for layer in layers)
    weight = 0.5 if curves > 2 * SERIES_COUNT else 0.75 if size[0] < 130 or curves > 4 else 1
    for order, layer in enumerate(layers):
        if isinstance(layer, Points) and np.size(layer.x) > _MOST_POINTS:
            layer = _thinned(layer, x, y, size)
        # Bands go beneath every line, so as to tint none.
        for artist in _draw_layer(axes, layer, weight, max(curves, 1)):
            is_band = not isinstance(artist, Line2D) and isinstance(layer, Band | Means)
            artist.set_zorder(1.5 if is_band else 1 if layer.style == BACKDROP else 2 + order / 1e6)
    if any(isinstance(layer, Labels) for layer in layers):
        _draw_labels(axes, layers, x, y, size)


def _thinned(cloud: Points, x: Scale, y: Scale, size: Floats) -> Points:
    """One point of those in each square of 0.4 pt, as more would only lie on solid ink."""
    places = np.array([x.place(cloud.x), y.place(cloud.y)])
    squares = (np.nan_to_num(places, nan=-1).clip(-1, 2) + 1) * size[:, None] // 0.4
    _, kept = np.unique(squares[0] * 2**20 + squares[1], return_index=True)
    return replace(cloud, x=np.asarray(cloud.x)[kept], y=np.asarray(cloud.y)[kept])


def key_of(layers: Sequence[Layer]) -> tuple[Any, ...]:
    """The artists that stand for these layers in a legend."""
    artists: list[Any] = []
    for layer in layers:
        colour = series_style(layer.style).colour
        has_band = isinstance(layer, Means) and np.isfinite(np.asarray(layer.low, float)).any()
        if isinstance(layer, Band | Bars) or has_band:
            artists.append(
                Patch(color=colour, linewidth=0, alpha=1 if isinstance(layer, Bars) else 0.22)
            )
        if not isinstance(layer, Band | Bars):
            look = _look(layer, 1)
            if _is_cloud(layer):
                look |= {"ms": 4, "alpha": 0.85}
            artists.append(Line2D([], [], **look))
    return tuple(artists)


def _is_bold_line(layer: Layer) -> bool:
    return isinstance(layer, Line) and not layer.faint and layer.style not in (GUIDE, BACKDROP)


def _is_cloud(layer: Layer) -> bool:
    return isinstance(layer, Points) and not (layer.prominent or layer.faint)


def _look(layer: Layer, weight: float) -> dict[str, Any]:
    """The properties of the layer's line and markers."""
    style, count = series_style(layer.style), np.size(layer.x)
    look: dict[str, Any] = {"color": style.colour, "mew": 0.9 if layer.style == GUIDE else 0}
    stretch = {"*": 1.5, "D": 0.85, "s": 0.9, "o": 1, "x": 0.9}.get(style.marker, 1.15)
    marked = {"marker": "o" if layer.style == BACKDROP else style.marker}
    if isinstance(layer, Points):
        size, opacity = (6, 1) if layer.prominent else (4, 0.8) if count < 100 else (2.8, 0.5)
        size, opacity = (2.4, 0.3) if layer.faint else (size, opacity)
        size *= stretch * max(weight, 0.75)
        return look | marked | {"ls": "", "ms": size, "alpha": opacity}
    if isinstance(layer, Intervals):
        return look | marked | {"ls": "", "ms": 5 * stretch * weight}
    if isinstance(layer, Rules) or layer.style in (GUIDE, BACKDROP):
        dashes = ":" if getattr(layer, "faint", False) else style.dashes
        return look | {"ls": dashes, "lw": 0.6 if layer.style == BACKDROP else 0.9}
    if isinstance(layer, Line) and layer.faint:
        return look | {"ls": ":", "lw": 1}
    look |= {"ls": style.dashes, "lw": 1.6 * weight, "alpha": 1 if weight > 0.5 else 0.7}
    if count == 1 or (isinstance(layer, Means) and count <= _MOST_MARKED_MEANS and weight > 0.5):
        look |= marked | {"ms": 4.5 * stretch * weight}
    return look


def _draw_layer(axes: Any, layer: Layer, weight: float, curves: int) -> list[Any]:
    x, y = np.asarray(layer.x, float), np.asarray(layer.y, float)
    colour, look = series_style(layer.style).colour, _look(layer, weight)
    dense = {"rasterized": len(x) > _MOST_VECTOR_POINTS}
    shading = {"color": colour, "linewidth": 0, "alpha": 0.22 / max(curves / 3, 1) ** 0.5, **dense}
    if isinstance(layer, Rules):
        return [axes.axvline(at, **look) for at in x] + [axes.axhline(at, **look) for at in y]
    if isinstance(layer, Labels) or not len(x):
        return []
    if isinstance(layer, Bars):
        return _draw_bars(axes, x, y, colour)
    if isinstance(layer, Band):
        return [axes.fill_between(x, y, np.asarray(layer.high, float), **shading)]
    behind = []
    if isinstance(layer, Intervals | Means):
        low, high = np.asarray(layer.low, float), np.asarray(layer.high, float)
        if isinstance(layer, Means) and len(x) > 1:
            behind = [axes.fill_between(x, low, high, **shading)]
        elif getattr(layer, "horizontal", False):
            behind = [axes.hlines(y, low, high, colour, linewidth=1.2 * weight)]
        else:
            behind = [axes.vlines(x, low, high, colour, linewidth=1.2 * weight)]
    return [*behind, *axes.plot(x, y, label=plain(layer.label), **look, **dense)]


def _draw_bars(axes: Any, x: Floats, y: Floats, colour: str) -> list[Any]:
    if len(x) <= 100:
        return list(axes.bar(x, y, 0.85 * bar_spacing(x), color=colour))
    # An artist for each bar would take minutes, and thousands are narrower than a pixel.
    starts = np.arange(0, len(x), math.ceil(len(x) / 2000))
    edges = np.append(x[starts], x[-1] + bar_spacing(x)) - bar_spacing(x) / 2
    tallest = np.maximum.reduceat(y, starts)
    return [axes.stairs(tallest, edges, fill=True, linewidth=0.5, color=colour)]


def _draw_labels(axes: Any, layers: Sequence[Layer], x: Scale, y: Scale, size: Floats) -> None:
    """Each text goes to the nearest place that is clear of the data and the earlier texts."""

    def places(layer: Layer) -> Floats:
        return np.column_stack([x.place(layer.x), y.place(layer.y)]) * size

    drawn = [each for each in layers if isinstance(each, Points | Line | Means | Intervals)]
    ink = np.vstack([np.empty((0, 2)), *(_ink(each, places(each)) for each in drawn)])
    labels = [
        (place, shortened(text, TICK, size[0] / 1.5))
        for layer in layers
        if isinstance(layer, Labels)
        for place, text in zip(places(layer), layer.texts, strict=True)
        if ((place >= 0) & (place <= size)).all()
    ]
    taken: list[tuple[Any, Floats]] = []
    for place, text in labels[:_MOST_LABELS]:
        half, brief = np.array([width_of(text, TICK), TICK]) / 2 + 1, len(text) <= 4
        options: list[Any] = []
        for distance, direction in product(_BESIDE if brief else _LED, _DIRECTIONS):
            reach = np.array(direction) * distance / math.hypot(*direction)
            centre = place + reach + direction * half
            inside = ((centre >= half) & (centre <= size - half)).all()
            if inside and not any((abs(centre - at) < half + its).all() for at, its in taken):
                covered = int((abs(ink - centre) < half + 1).all(axis=1).sum())
                options.append((covered, distance, reach, centre))
                if not covered:
                    break
        covered, distance, reach, centre = min(options, key=lambda o: o[0], default=(-1, 0, 0, 0))
        if covered < 0 or (covered and brief):
            continue
        taken.append((centre, half))
        ink = np.vstack([ink, place + np.linspace(0, 1, 12)[:, None] * reach])
        leader = {"arrowstyle": "-", "lw": 0.5, "color": "#555555", "shrinkA": 0, "shrinkB": 1.5}
        leader |= {"relpos": tuple((1 - np.sign(reach)) / 2), "patchA": None}
        axes.annotate(
            plain(text),
            (float(x.value(place[0] / size[0])), float(y.value(place[1] / size[1]))),
            centre - place,
            textcoords="offset points",
            arrowprops=leader if distance > _BESIDE[0] else None,
            **{"size": TICK, "ha": "center", "va": "center", "color": "#333333"},
        )


def _ink(layer: Layer, places: Floats) -> Floats:
    """Some of the places that a layer covers."""
    places = np.where(np.isfinite(places), places, np.nan)[:: max(len(places) // 1000, 1)]
    if isinstance(layer, Line | Means) and len(places) > 1:
        along = np.linspace(0, 1, max(600 // len(places), 2))[:, None, None]
        return (places[:-1] + along * np.diff(places, axis=0)).reshape(-1, 2)
    return places
