"""Draw cells: means with bands along a number, points with intervals for names, or a heat map."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexcli.charts.model import Axis, Chart, Heatmap, Intervals, Layer, Means, Panels, Plot
from lexcli.core.arrays import Floats, Integers
from lexcli.core.settings import spell
from lexcli.core.text import show_cell
from lexcli.runs.groups import Factor, members
from lexcli.runs.labels import label, name_group, noun, sentence_case
from lexcli.runs.means import Cells
from lexcli.tables.table import Table

MOST_TICKS = 12
MOST_CELLS_LISTED = 60


def suits_log(values: Floats) -> bool:
    """Whether positive values lie more evenly along a logarithmic axis than along a linear one."""
    if not len(values) or not 0 < values.min() < values.max():
        return False
    linear, log = (abs(np.mean((v - v.min()) / np.ptp(v)) - 0.5) for v in (values, np.log(values)))
    return bool(log < linear - 1e-9)


def number_axis(name: str, values: Floats) -> Axis:
    """An axis for a setting, with a tick at each of its values where they are few and round."""
    values = values[np.isfinite(values)]
    distinct = np.unique(values).tolist()
    is_ticked = _few(distinct) and all(n % 1 == 0 or n == float(f"{n:.3g}") for n in distinct)
    ticks = list(zip(distinct, level_names(distinct), strict=True)) if is_ticked else None
    return Axis(label(name), log=suits_log(values), ticks=ticks)


def _few(levels: Sequence[Any]) -> bool:
    return 0 < len(levels) <= MOST_TICKS


def level_names(levels: Sequence[Any]) -> list[str]:
    """Short names, unless two levels would then read alike."""
    names = ["empty" if level is None else show_cell(level) for level in levels]
    return names if len(set(names)) == len(names) else list(map(spell, levels))


def _x_axis(factor: Factor, runs: Integers, is_time: bool) -> tuple[Axis, Floats]:
    """The axis, and each cell's place on it."""
    places = factor.codes.astype(float)
    if factor.is_numeric:
        values = factor.numbers
        weighted = values.repeat(np.ceil(runs / runs.mean()).astype(int))
        fans_out = suits_log(weighted[(weighted > 0) & (weighted < np.inf)])
        if is_time and fans_out:
            return Axis(label(factor.name), log=True), np.where(values > 0, values, np.nan)
        # Values such as 0, 0.001, 0.01 and 0.1 fit neither scale, so they are set evenly apart.
        fits_a_scale = np.isfinite(values).all() and not (fans_out and values.min() <= 0)
        if fits_a_scale or not _few(factor.levels):
            return number_axis(factor.name, weighted), values
        places = np.argsort(np.argsort(np.array(factor.levels, float)))[factor.codes].astype(float)
    order = dict(sorted(zip(places.tolist(), factor.cells, strict=True), key=lambda pair: pair[0]))
    return Axis.named(label(factor.name), level_names(list(order.values()))), places


def _in_panels(
    title: str, factors: Sequence[Factor], count: int, draw: Callable[[str, Integers], Any]
) -> Chart:
    panels = [draw(name_group(group) or title, rows) for group, rows in members(factors, count)]
    return Panels(title, panels) if factors else panels[0]


def interval_chart(
    cells: Cells,
    title: str,
    y: Axis,
    figures: tuple[Floats, Floats, Floats],
    *,
    is_time: bool = False,
    apart: bool = False,
    behind: Sequence[Layer] = (),
) -> Chart:
    """Each cell's value, low and high. The last factor is x, the one before it gives the series,
    and any others give panels. `apart` draws points with bars along a number too."""
    overall = [Factor("", np.zeros(1, np.int64), ["all rows"])]
    *others, along = cells.factors or overall
    first = next(iter(cells.estimates.values()))
    x, places = _x_axis(along, first.n + first.dropped, is_time)
    kind = Means if along.is_numeric and len(along.levels) > 1 and not apart else Intervals
    series = others[-1] if others else Factor("", np.zeros(len(cells), np.int64), [""])
    names = level_names(series.levels)
    shades = series.levels if others and series.is_numeric and None not in series.levels else ()

    def draw(heading: str, rows: Integers) -> Plot:
        layers = list(behind)
        for _, part in members([series.take(rows)], len(rows)):
            own = rows[part][np.argsort(places[rows[part]])]
            own, style = own[np.isfinite(places[own])], int(series.codes[own[0]])
            value, low, high = (figure[own] for figure in figures)
            layers.append(kind(places[own], value, names[style], style, low=low, high=high))
        return Plot(heading, x, y, layers, legend_title=label(series.name), levels=shades)

    return _in_panels(title, others[:-1], len(cells), draw)


def means_title(cells: Cells, measure: str) -> str:
    if not cells.factors:
        return sentence_case(noun(measure))
    along = cells.factors[-1]
    link = "against" if along.is_numeric else "by"
    return sentence_case(f"{noun(measure)} {link} {label(along.name)}")


def means_chart(cells: Cells, measure: str, *, is_time: bool = False) -> Chart:
    found = cells.estimates[measure]
    title = means_title(cells, measure) + (": mean and 95% interval" if found.n.max() > 1 else "")
    figures = found.mean, found.mean_low, found.mean_high
    return interval_chart(cells, title, Axis(label(measure)), figures, is_time=is_time)


def heat_map(cells: Cells, title: str, value_label: str, values: Floats, **more: Any) -> Chart:
    """The last factor runs across, the one before it up, and any others give panels."""
    *others, up, across = cells.factors
    rows_of = len(up.levels) - 1 - up.codes if up.is_numeric else up.codes
    row_names = level_names(up.levels)[:: -1 if up.is_numeric else 1]
    template = Heatmap(
        title, (), row_names, level_names(across.levels), label(up.name), label(across.name)
    )

    def draw(heading: str, rows: Integers) -> Heatmap:
        grid = np.full((len(up.levels), len(across.levels)), np.nan)
        grid[rows_of[rows], across.codes[rows]] = values[rows]
        texts = [["" if v != v else f"{v:.3g}" for v in row] for row in grid.tolist()]
        return replace(
            template, title=heading, values=grid, value_label=value_label, texts=texts, **more
        )

    return _in_panels(title, others, len(cells), draw)


def span(low: Floats, high: Floats) -> list[str | None]:
    """Intervals as text for a table."""
    ends = zip(low.tolist(), high.tolist(), strict=True)
    return [None if a != a else f"{show_cell(a)} to {show_cell(b)}" for a, b in ends]


def means_table(cells: Cells, measure: str) -> Table:
    """One measure, for a person to read."""
    found = cells.estimates[measure]
    columns = {label(factor.name): factor.cells for factor in cells.factors}
    figures = {"n": found.n.tolist(), "dropped": found.dropped.tolist()}
    figures |= {"mean": found.mean.tolist(), "s.d.": found.sd.tolist()}
    figures |= {"95% interval": span(found.mean_low, found.mean_high)}
    if not found.dropped.any():
        del figures["dropped"]
    if found.n.max() < 2:
        del figures["s.d."], figures["95% interval"]
    return Table({f"by {n}" if n in figures else n: c for n, c in columns.items()} | figures)
