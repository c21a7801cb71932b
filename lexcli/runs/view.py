"""Charts and words for any sweep: a measure against a setting, or its spread over repeats."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexcli.charts.model import GUIDE, Axis, Bars, Chart, Layer, Line, Means, Plot, Points
from lexcli.charts.palette import SERIES_COUNT
from lexcli.charts.view import View
from lexcli.core.arrays import Floats
from lexcli.core.plurals import counted
from lexcli.core.text import show_cell
from lexcli.core.wording import mention
from lexcli.runs.labels import label, name_group, noun, sentence_case, show_p, signed
from lexcli.runs.mean_charts import MOST_CELLS_LISTED, means_chart, means_table, number_axis
from lexcli.runs.plan import Plan
from lexcli.runs.summary import Summary
from lexcli.runs.trend import Trend
from lexcli.tables.table import Table

_MOST_POINTS_LISTED = 12
_MOST_POINTS_ON_TOP = 80


def setting_axis(trends: Sequence[Trend], suffix: str = "") -> Axis:
    axis = number_axis(trends[0].setting, np.concatenate([trend.x for trend in trends]))
    return replace(axis, label=axis.label + suffix)


def trend_layers(trend: Trend, name: str, style: int, line_style: int | None = None) -> list[Layer]:
    """The runs and their trend line, with τ in the legend. Repeats, which would pile up, are
    drawn as their means."""
    legend = f"{name}{': ' if name else ''}Kendall's τ = {signed(trend.correlation.tau)}"
    x, found = trend.smoothed
    if trend.is_repeated:
        return [Means(x, found.mean, legend, style, low=found.mean_low, high=found.mean_high)]
    shown = np.isfinite(trend.x) & np.isfinite(trend.y)
    line = Line(x, found.mean, *(("", style) if line_style is None else ("trend", line_style)))
    return [Points(trend.x[shown], trend.y[shown], legend, style), line]


def stack(series: Sequence[list[Layer]]) -> list[Layer]:
    """Trend lines go over a cloud of points, but under a few, which they would hide."""
    layers = [layer for each in series for layer in each]
    crowded = max(np.size(layer.x) for layer in layers) > _MOST_POINTS_ON_TOP
    return sorted(layers, key=lambda layer: isinstance(layer, Points) != crowded)


def _against(trend: Trend) -> str:
    return f"{noun(trend.measure)} against {label(trend.setting)}"


def trend_title(trend: Trend) -> str:
    return sentence_case(_against(trend))


def trend_chart(trends: Sequence[Trend], line_style: int | None = None) -> Plot:
    """Trends of one system, which their groups tell apart."""
    layers = stack(
        [
            trend_layers(trend, name_group(trend.group), style, line_style)
            for style, trend in enumerate(trends)
        ]
    )
    plot = Plot(
        trend_title(trends[0]), setting_axis(trends), Axis(label(trends[0].measure)), layers
    )
    levels = [level for trend in trends for level in trend.group.values()]
    if len(levels) == len(trends) > SERIES_COUNT and set(map(type, levels)) <= {int, float}:
        return replace(plot, legend_title=label(*trends[0].group), levels=levels)
    return plot


def lexicon_chart(probabilities: Floats, title: str = "Lexicon") -> Plot:
    """The words' probabilities, commonest first."""
    ranks = np.arange(1, len(probabilities) + 1)
    bars = Bars(ranks, np.sort(probabilities)[::-1])
    ticks = [(float(rank), str(rank)) for rank in ranks] if len(ranks) < 10 else None
    return Plot(title, Axis("word, by rank", ticks=ticks), Axis("probability"), [bars])


def lexicon_table(probabilities: Floats, most: int = 10) -> Table:
    words = np.argsort(-probabilities, kind="stable")[:most]
    return Table({"word": words.tolist(), "probability": probabilities[words].tolist()})


def trace_chart(
    traces: Sequence[Table], time: str, names: Sequence[str] = (), measure: str = "entropy"
) -> Plot:
    """A measure over time, on a log axis since most of the change comes early."""
    lines = [
        Line(trace.columns[time], np.array(trace.columns[measure], float), name, style)
        for style, (trace, name) in enumerate(zip(traces, names or [""] * len(traces), strict=True))
    ]
    log = max(max(trace.columns[time]) for trace in traces) > 20
    title = f"{noun(measure)} over time" + (f", in {len(lines)} runs" if len(lines) > 1 else "")
    return Plot(sentence_case(title), Axis(label(time), log=log), Axis(label(measure)), lines)


def histogram(measure: str, values: Floats) -> Plot:
    values = values[np.isfinite(values)]
    flat = len(values) > 0 and np.ptp(values) <= 1e-12 * abs(values[0])
    span = (values[0] - 0.5, values[0] + 0.5) if flat else None
    counts, edges = np.histogram(values, int(np.clip(np.sqrt(len(values)), 5, 40)), span)
    layers: list[Layer] = [Bars((edges[1:] + edges[:-1]) / 2, counts)]
    if len(values):
        layers.append(Line([values.mean()] * 2, [0, 1.08 * counts.max()], "mean", GUIDE))
    title = sentence_case(f"{noun(measure)} over repeated runs")
    return Plot(title, Axis(label(measure)), Axis("runs"), layers)


def plan_heading(plan: Plan) -> str:
    """The run count and seed, with the fixed settings; of many, those that are not the default."""
    defaults = plan.defaults
    fixed = {
        name: values[0]
        for name, values in plan.values.items()
        if len(values) == 1 and (len(defaults) < 6 or values[0] not in (defaults[name], None))
    }
    count = counted(len(plan), "run")
    seed = "" if plan.row_seeds is not None and len(plan) > 1 else f"seed {plan.seed}"
    parts = [f"{plan.system.name}: {count}", name_group(fixed), seed]
    return " · ".join(filter(None, parts))


def tau_interval(trend: Trend) -> str:
    found = trend.correlation
    return "–" if found.tau_low is None else f"{signed(found.tau_low)} to {signed(found.tau_high)}"


def trend_sentence(trend: Trend) -> str:
    found = trend.correlation
    against = _against(trend)
    dropped = f" ({trend.dropped:,} more failed or have no value)" if trend.dropped else ""
    if found.tau is None:
        return f"No trend: {trend.why_undefined()}."
    interval = f"95% interval {tau_interval(trend)}, "
    chance = show_p(found.p_value, "= ")
    return (
        f"Kendall's τ of {against} = {signed(found.tau)}"
        f" ({interval if found.tau_low is not None else ''}p {chance}),"
        f" over {len(trend.x):,} runs{dropped}."
    )


def turn_sentences(trends: Sequence[Trend]) -> list[str]:
    """Where τ misleads, because the measure goes up and then down, or down and then up."""
    sentences = []
    for turn, course in (("peak", "rises, then falls"), ("trough", "falls, then rises")):
        if not (turning := [trend for trend in trends if trend.turn["turn"] == turn]):
            continue
        places = sorted({trend.turn["turn_at"] for trend in turning})
        near = " to ".join(map(show_cell, dict.fromkeys([places[0], places[-1]])))
        some = f" in {len(turning)} of {len(trends)} groups" if len(trends) > 1 else ""
        sentences.append(
            f"{sentence_case(noun(turning[0].measure))} {course}{some}, with a {turn} near"
            f" {label(turning[0].setting)} = {near}. Kendall's τ cannot show that."
        )
    return sentences


def sweep_view(summary: Summary) -> View:
    """The view of any sweep of more than one run."""
    plan, runs = summary.plan, summary.runs
    tables, sentences = _findings(summary)
    if "expected_diversity" in runs and summary.swept is not None:
        sentences.append(
            f"Over all runs, 1 − Σp² averages {runs['diversity'].mean():.5g};"
            f" its exact expectation is {runs['expected_diversity'].mean():.5g}."
        )
    return View(plan_heading(plan), _charts(summary), tables, sentences, summary.table)


def _charts(summary: Summary) -> list[Chart]:
    plan, measure, charts = summary.plan, summary.measures[0], list[Chart]()
    if summary.swept is None and not (summary.grouping and summary.is_grid):
        charts.append(histogram(measure, summary.runs[measure]))
    elif summary.swept is None or summary.is_repeated:
        charts.append(means_chart(summary.cells, measure))
    else:
        charts.append(trend_chart(summary.trends, None if summary.grouping else 1))
    if plan.system.detail == "trace" and summary.is_repeated:
        charts.append(means_chart(summary.curves, measure, is_time=True))
    elif plan.system.detail == "trace":
        traces = list(summary.traces.values())
        names = [name_group({name: trace[0][name] for name in summary.varying}) for trace in traces]
        charts.append(trace_chart(traces, plan.system.trace_column, names, measure))
    return charts


def _findings(summary: Summary) -> tuple[dict[str, Table], list[str]]:
    cells, measure = summary.cells, summary.measures[0]
    if summary.swept is None:
        mean = summary.table[0]
        if len(cells) > MOST_CELLS_LISTED:
            return {}, [f"{mention('summary', True)} gives the means at the {len(cells):,} points."]
        if summary.grouping or mean["sd"] is None:
            return {"": summary.table}, []
        unit = " bits" if label(measure) != noun(measure) else ""
        return {"": summary.table} if len(summary.table) > 1 else {}, [
            f"Mean {noun(measure)} {mean['mean']:.4g}{unit} (95% confidence interval"
            f" {mean['mean_low']:.4g} to {mean['mean_high']:.4g}), s.d. {mean['sd']:.3g}."
        ]
    tables, sentences = {}, turn_sentences(summary.trends)
    if summary.grouping:
        if summary.is_repeated and len(cells) <= MOST_CELLS_LISTED:
            tables[sentence_case(label(measure))] = means_table(cells, measure)
            for setting in (name for name in summary.numeric if name != summary.swept):
                sentences += turn_sentences(summary.trends_along(setting))
        figures = summary.table.columns
        shown = {label(n): figures[n] for n in summary.grouping} | {"n": figures["n"]}
        shown |= {"dropped": figures["dropped"]} if any(figures["dropped"]) else {}
        shown |= {
            "τ": list(map(signed, figures["tau"])),
            "95% interval": list(map(tau_interval, summary.trends)),
        }
        shown |= {"p": list(map(show_p, figures["p_value"]))}
        shown |= {label(n): figures[n] for n in ("turn", "turn_at") if any(figures["turn"])}
        tables[f"Kendall's τ of {_against(summary.trends[0])}"] = Table(shown)
        return tables, sentences
    if len(cells) <= _MOST_POINTS_LISTED:
        first = cells.estimates[measure]
        tables[""] = Table(
            {summary.swept: cells.factors[0].cells, "runs": (first.n + first.dropped).tolist()}
            | {name: found.mean.tolist() for name, found in cells.estimates.items()}
        )
    return tables, [trend_sentence(summary.trends[0]), *sentences]
