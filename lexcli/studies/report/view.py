"""A report's charts, tables and sentences."""

import numpy as np

from lexcli.charts.model import Axis, Chart, Rules
from lexcli.charts.view import View
from lexcli.core.plurals import counted
from lexcli.core.wording import mention
from lexcli.measures.significance import SIGNIFICANCE
from lexcli.runs.groups import group_numbers
from lexcli.runs.labels import label, name_group, noun, sentence_case, show_p
from lexcli.runs.mean_charts import (
    MOST_CELLS_LISTED,
    MOST_TICKS,
    heat_map,
    interval_chart,
    means_chart,
    means_table,
    span,
)
from lexcli.studies.report.contrasts import Contrasts
from lexcli.studies.report.report import Report
from lexcli.tables.table import Table

MOST_SERIES = 1000
MOST_NAMES = 1000


def report_view(report: Report) -> View:
    cells, charts, tables = report.cells, list[Chart](), {}
    first = cells.estimates[report.drawn[0]]
    rows = int((first.n + first.dropped).sum())
    heading = f"{report.name}: {counted(rows, 'row')} in {counted(len(cells), 'cell')}"
    sentences = []
    for measure in report.drawn:
        charts += _charts(report, measure) if _can_be_drawn(report) else []
        if len(cells) <= MOST_CELLS_LISTED:
            tables[sentence_case(label(measure))] = _table(report, measure)
        if report.contrasts:
            sentences.append(_verdict(report.contrasts, measure))
    limit = (
        f"a plot takes {MOST_SERIES:,} series and {MOST_NAMES:,} names on an axis;"
        f" pool some conditions with {mention('by')}"
    )
    if not charts:
        sentences.append(f"There is no plot: {limit}.")
    if not tables:
        sentences.append("The cells are too many to list here; the CSV has them all.")
    if first.n.max() < 2:
        sentences.append("No cell has two values, so there are no intervals.")
    if others := [name for name in report.layout.y if name not in report.drawn]:
        sentences.append(f"The rows also have {', '.join(others)}; {mention('y')} shows those.")
    return View(heading, charts, tables, sentences, report.rows, why_no_charts=limit)


def _can_be_drawn(report: Report) -> bool:
    factors = report.cells.factors
    named = factors[-1:] if factors and (report.heatmap or not factors[-1].is_numeric) else []
    series = group_numbers(factors[:-1], len(report.cells)).max() + 1
    return series <= MOST_SERIES and all(len(factor.levels) <= MOST_NAMES for factor in named)


def _charts(report: Report, measure: str) -> list[Chart]:
    cells, contrasts = report.cells, report.contrasts
    if report.heatmap:
        mean = cells.estimates[measure].mean
        means = heat_map(cells, f"Mean {noun(measure)}", label(measure), mean, missing="no runs")
    else:
        means = means_chart(cells, measure, is_time=report.is_trace)
    if contrasts is None:
        return [means]
    found = contrasts.figures[measure]
    title = f"Difference from {name_group({contrasts.column: contrasts.level})}"
    axis = f"difference in {label(measure)}"
    values = np.where(contrasts.is_base, 0, found["difference"])
    if report.heatmap:
        return [means, heat_map(cells, title, axis, values, diverging=True, missing="not compared")]
    along = cells.factors[-1]
    differences = interval_chart(
        cells,
        title,
        Axis(axis),
        (values, found["difference_low"], found["difference_high"]),
        is_time=report.is_trace,
        apart=along.name == contrasts.column and len(along.levels) <= MOST_TICKS,
        behind=[Rules(y=[0])],
    )
    return [means, differences]


def _table(report: Report, measure: str) -> Table:
    table = means_table(report.cells, measure)
    if report.contrasts is None:
        return table
    found = report.contrasts.figures[measure]
    more = {
        "difference": found["difference"].tolist(),
        "its interval": span(found["difference_low"], found["difference_high"]),
        "p": list(map(show_p, found["p_value"])),
    }
    return Table(table.without("s.d.").columns | more)


def _verdict(contrasts: Contrasts, measure: str) -> str:
    p_values = contrasts.figures[measure]["p_value"]
    base = name_group({contrasts.column: contrasts.level})
    if not (tested := int(np.count_nonzero(~np.isnan(p_values)))):
        return f"No test of {noun(measure)} against {base}: each needs repeats, and some spread."
    differing = np.sum(p_values < SIGNIFICANCE)
    return (
        f"{sentence_case(noun(measure))} differs from {base} in {differing} of"
        f" {counted(tested, 'comparison')}"
        f" (Welch's t-test, p < {SIGNIFICANCE} after Holm's correction)."
    )
