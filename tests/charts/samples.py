"""Charts for the tests of both renderers."""

import numpy as np

from lexcli.charts import model

HOSTILE = "[red]$\\x$\x1b[2J"


def means(count, **more):
    x = np.array([0.5, 1, 2, 4])
    layers = [
        model.Means(x, x + style, f"corpus {style}", style, low=x + style - 1, high=x + style + 1)
        for style in range(count)
    ]
    return model.Plot("Means", model.Axis("x", log=True), model.Axis("y"), layers, **more)


def conditions(count):
    x, names = np.arange(count), [f"condition {number}" for number in range(count)]
    layer = model.Intervals(x, x, low=x - 1, high=x + 1)
    return model.Plot("Conditions", model.Axis.named("x", names), model.Axis("y"), [layer])


def every_kind(values, name=HOSTILE):
    count = len(values)
    x, names, axis = np.arange(count), [name] * count, model.Axis(name)
    layers = [kind(x, values, name) for kind in (model.Points, model.Line, model.Bars, model.Rules)]
    layers += [model.Band(x, values, high=values + 1), model.Labels(x, values, texts=names)]
    layers += [
        kind(x, values, name, style, low=values - 1, high=values + 1)
        for kind in (model.Means, model.Intervals)
        for style in (1, 2)
    ]
    named = model.Axis(name, ticks=[(0, name)])
    plot = model.Plot(name, model.Axis(name, log=True), named, layers, axis, layers[:1], 0, name)
    chain = [[count + join - 1 if join else 0, join + 1, join, 0] for join in range(count - 1)]
    heatmap = model.Heatmap(
        *(name, np.tile(values, (count, 1)), names, names, name, name, name),
        cursor=(0, 0),
        texts=[names] * count,
        missing=name,
        tree=model.Tree(chain, range(count), name),
    )
    flags, arrow = np.eye(count) > 0, model.Arrow(0, name, 0, 0, 1, 1)
    symbols = np.arange(count * count * 2).reshape(count, count, 2) - 1
    return [
        plot,
        heatmap,
        model.RegionMap(name, np.eye(5, dtype=int) - 1, 1, [arrow], name, name),
        model.MessageGrid(name, symbols, names, names, name, name, flags, name, flags, name),
        model.Graph(name, names, [model.Edge(0, node, name) for node in range(count)], names),
        model.Panels(name, [heatmap] * 2),
        model.Panels(name, [model.Plot(name, axis, axis, layers)] * 2),
    ]
