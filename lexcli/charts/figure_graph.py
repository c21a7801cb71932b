"""Draw a directed graph with matplotlib, its nodes on a ring. Lengths are in points."""

import math
from typing import Any

import numpy as np
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.path import Path

from lexcli.charts.figure_text import LABEL, TICK, height_of, plain, shortened, width_of
from lexcli.charts.model import Edge, Graph
from lexcli.charts.palette import region_colour
from lexcli.core.arrays import Floats

_RADIUS = 12
_LOOP = 34
_MOST_LINES = 3
_MOST_LABELLED = 60


def graph_size(graph: Graph) -> tuple[float, float]:
    side = min(190 + 30 * len(graph.nodes), 640)
    return side + 70, side if len(graph.nodes) > 2 else 110


def draw_graph(axes: Any, graph: Graph, size: Floats) -> None:
    bundles: dict[tuple[int, int], list[Edge]] = {}
    for edge in sorted(graph.edges, key=lambda edge: -edge.weight):
        bundles.setdefault((edge.source, edge.target), []).append(edge)
    turns = np.pi - 2 * np.pi * np.argsort(_ring_order(graph, bundles)) / max(len(graph.nodes), 1)
    outward = np.column_stack([np.cos(turns), np.sin(turns)])
    radii = np.maximum(size / 2 - [_LOOP + 46, _LOOP + 16], size / 5)
    places = outward * radii * (len(graph.nodes) > 1)
    for node, name in enumerate(graph.nodes):
        axes.add_patch(Circle(places[node], _RADIUS, fc=region_colour(0), ec="#333333", zorder=3))
        name = plain(shortened(name, LABEL, 2 * _RADIUS))
        axes.text(*places[node], name, size=LABEL, ha="center", va="center", zorder=4)

    taken: list[tuple[Floats, Floats]] = []
    for (source, target), edges in bundles.items():
        text = _label(edges)
        half = np.array([width_of(text, TICK), height_of(text, TICK)]) / 2 + 1
        if source == target:
            path = _loop(places[source], turns[source])
            spots = [
                places[source]
                + outward[source] * _LOOP
                + np.sign(outward[source].round(3)) * (half + 2)
            ]
        else:
            path, spots = _arc(places[source], places[target], (target, source) in bundles)
        width = 0.5 + 1.3 * min(sum(edge.weight for edge in edges), 1)
        arrow: Any = {"arrowstyle": "-|>", "mutation_scale": 9, "color": "#555555", "lw": width}
        axes.add_patch(FancyArrowPatch(path=path, **arrow))
        if text and len(bundles) <= _MOST_LABELLED:
            spot = min(spots, key=lambda s: sum((abs(s - at) < half + h).all() for at, h in taken))
            taken.append((spot, half))
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.text(*spot, plain(text), size=TICK, ha="center", va="center", bbox=box)
    axes.set(xlim=(-size[0] / 2, size[0] / 2), ylim=(-size[1] / 2, size[1] / 2), aspect="equal")
    axes.set_axis_off()


def _ring_order(graph: Graph, bundles: dict[tuple[int, int], list[Edge]]) -> list[int]:
    """Follow the heaviest edges, so that a cycle runs round the ring and does not cross it."""
    order, left = list[int](), list(range(len(graph.nodes)))
    while left:
        ahead = [target for source, target in bundles if order[-1:] == [source] and target in left]
        order.append((ahead or left)[0])
        left.remove(order[-1])
    return order


def _label(edges: list[Edge]) -> str:
    lines = [shortened(edge.label, TICK, 70) for edge in edges if edge.label]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"{len(lines) - _MOST_LINES + 1} more"]
    return "\n".join(lines)


def _loop(centre: Floats, turn: float) -> Path:
    rim, far = _RADIUS + 1, _LOOP * 1.45
    corners = [(rim, 0.5), (far, 0.55), (far, -0.55), (rim, -0.5)]
    points = [centre + r * np.array([math.cos(turn + a), math.sin(turn + a)]) for r, a in corners]
    return Path(points, [Path.MOVETO, *[Path.CURVE4] * 3])


def _arc(start: Floats, end: Floats, bent: bool) -> tuple[Path, list[Floats]]:
    """The path from one node's rim to the other's, and places along it for a label."""
    left = np.array([start[1] - end[1], end[0] - start[0]])
    control = (start + end) / 2 + left / np.hypot(*left) * (30 if bent else 0)
    start, end = (
        p + (control - p) / np.hypot(*(control - p)) * (_RADIUS + 1) for p in (start, end)
    )
    spots = [
        (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
        for t in (0.45, 0.33, 0.6, 0.22, 0.72, 0.12)
    ]
    return Path([start, control, end], [Path.MOVETO, Path.CURVE3, Path.CURVE3]), spots
