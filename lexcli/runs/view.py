"""Charts and words for any sweep: entropy against a setting, or its spread over repeats."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lexcli.charts.model import GUIDE, Axis, Bars, Layer, Line, Plot, Points
from lexcli.charts.palette import SERIES_COUNT
from lexcli.charts.view import View, show_cell
from lexcli.core.arrays import Floats
from lexcli.core.settings import Value
from lexcli.runs.plan import Plan
from lexcli.runs.summary import Summary
from lexcli.runs.trend import Trend, describe_mean, split
from lexcli.tables.table import Table

_LABELS = {
    "entropy": "entropy (bits)",
    "entropy_argmax": "argmax entropy (bits)",
    "mean_steps": "mean steps per episode",
    "1/alpha": "1/α",
    "alpha": "α",
    "beta": "β",
    "size": "size S",
    "iterations": "iterations N",
}
_MOST_POINTS_LISTED = 12
_MOST_POINTS_ON_TOP = 80


def label(column: str) -> str:
    return _LABELS.get(column, column.replace("_", " "))


def name_group(group: Mapping[str, Value]) -> str:
    return ", ".join(f"{label(name)} = {show_cell(value)}" for name, value in group.items())


def signed(tau: float | None) -> str:
    return "–" if tau is None else f"{tau:+.2f}".replace("-", "−")


def setting_axis(trends: Sequence[Trend], suffix: str = "") -> Axis:
    """Logarithmic, unless a value rules that out."""
    return Axis(label(trends[0].setting) + suffix, log=all((t.x > 0).all() for t in trends))


def trend_layers(trend: Trend, name: str, style: int, line_style: int | None = None) -> list[Layer]:
    """The runs and their trend line, with τ in the legend."""
    legend = f"{name}{': ' if name else ''}τ = {signed(trend.correlation.tau)}"
    line = Line(*trend.smoothed(), style=style if line_style is None else line_style)
    return [Points(trend.x, trend.y, legend, style), line]


def stack(pairs: Sequence[list[Layer]]) -> list[Layer]:
    """Trend lines go over a cloud of points, but under a few, which they would hide."""
    points, lines = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    crowded = max(np.size(layer.x) for layer in points) > _MOST_POINTS_ON_TOP
    return points + lines if crowded else lines + points


def _against(trend: Trend) -> str:
    return f"{label(trend.measure).removesuffix(' (bits)')} against {label(trend.setting)}"


def trend_title(trend: Trend) -> str:
    words = _against(trend)
    return words[0].upper() + words[1:]


def trend_chart(trends: Sequence[Trend]) -> Plot:
    shown = trends[:SERIES_COUNT]
    pairs = [
        trend_layers(trend, name_group(trend.group), style, 1 if len(shown) == 1 else None)
        for style, trend in enumerate(shown)
    ]
    if len(shown) == 1:
        pairs[0][1] = replace(pairs[0][1], label="trend")
    title = trend_title(shown[0])
    if len(shown) < len(trends):
        title += f" (the first {len(shown)} of {len(trends)} groups)"
    layers = stack(pairs)
    return Plot(title, setting_axis(shown), Axis(label(shown[0].measure)), layers)


def lexicon_chart(probabilities: Floats, title: str = "Lexicon") -> Plot:
    """The words' probabilities, commonest first."""
    ranks = np.arange(1, len(probabilities) + 1)
    bars = Bars(ranks, np.sort(probabilities)[::-1])
    ticks = [(float(rank), str(rank)) for rank in ranks] if len(ranks) < 10 else None
    return Plot(title, Axis("word, by rank", ticks=ticks), Axis("probability"), [bars])


def lexicon_table(probabilities: Floats, most: int = 10) -> Table:
    words = np.argsort(-probabilities, kind="stable")[:most]
    return Table({"word": words.tolist(), "probability": probabilities[words].tolist()})


def trace_chart(traces: Sequence[Table], time: str, names: Sequence[str] = ()) -> Plot:
    """Entropy over time, on a log axis since most of the change comes early."""
    lines = [
        Line(trace.columns[time], np.array(trace.columns["entropy"], float), name, style)
        for style, (trace, name) in enumerate(zip(traces, names or [""] * len(traces), strict=True))
    ]
    log = max(max(trace.columns[time]) for trace in traces) > 20
    title = "Entropy over time" + (f", in {len(lines)} runs" if len(lines) > 1 else "")
    return Plot(title, Axis(label(time), log=log), Axis(label("entropy")), lines)


def distribution_chart(groups: Sequence[tuple[str, Floats]]) -> Plot:
    """A histogram of entropy with its mean marked, or an outline for each of several groups."""
    kept = [(name, values[np.isfinite(values)]) for name, values in groups[:SERIES_COUNT]]
    everything = np.concatenate([values for _, values in kept])
    bins = int(np.clip(np.sqrt(len(everything) / len(kept)), 5, 40))
    flat = len(everything) > 0 and np.ptp(everything) <= 1e-12 * abs(everything[0])
    span = (everything[0] - 0.5, everything[0] + 0.5) if flat else None
    edges = np.histogram_bin_edges(everything, bins, span)
    centres, layers = (edges[1:] + edges[:-1]) / 2, list[Layer]()
    for style, (name, values) in enumerate(kept):
        counts = np.histogram(values, edges)[0]
        layers.append((Bars if len(kept) == 1 else Line)(centres, counts, name, style))
        if len(kept) == 1 and len(values):
            layers.append(Line([values.mean()] * 2, [0, 1.08 * counts.max()], "mean", GUIDE))
    return Plot("Entropy over repeated runs", Axis(label("entropy")), Axis("runs"), layers)


def plan_heading(plan: Plan) -> str:
    """The run count and seed, with the fixed settings; of many, those that are not the default."""
    defaults = plan.system.settings().columns()
    fixed = {
        name: values[0]
        for name, values in plan.values.items()
        if len(values) == 1 and (len(defaults) < 6 or values[0] not in (defaults[name], None))
    }
    count = "1 run" if len(plan) == 1 else f"{len(plan):,} runs"
    parts = [f"{plan.system.name}: {count}", name_group(fixed), f"seed {plan.seed}"]
    return " · ".join(filter(None, parts))


def trend_sentence(trend: Trend) -> str:
    found = trend.correlation
    against = _against(trend)
    dropped = f" ({trend.dropped:,} more failed or have no value)" if trend.dropped else ""
    if found.tau is None:
        return f"No trend: {trend.why_undefined()}."
    interval = f"95% interval {signed(found.tau_low)} to {signed(found.tau_high)}, "
    chance = f"= {found.p_value:.2g}" if (found.p_value or 0) >= 1e-3 else "< 0.001"
    return (
        f"Kendall's τ of {against} = {signed(found.tau)}"
        f" ({interval if found.tau_low is not None else ''}p {chance}),"
        f" over {len(trend.x):,} runs{dropped}."
    )


def sweep_view(summary: Summary) -> View:
    """The view of any sweep of more than one run."""
    plan, runs = summary.plan, summary.runs
    tables, sentences = {"": summary.table}, []
    if summary.swept is None:
        groups = [(name_group(g), part["entropy"]) for g, part in split(runs, summary.grouping)]
        charts = [distribution_chart(groups)]
        mean = summary.table[0]
        if not summary.grouping and mean["sd"] is not None:
            tables = tables if len(summary.table) > 1 else {}
            sentences = [
                f"Mean entropy {mean['mean']:.4g} bits (95% confidence interval"
                f" {mean['mean_low']:.4g} to {mean['mean_high']:.4g}), s.d. {mean['sd']:.3g}."
            ]
    else:
        charts = [trend_chart(summary.trends)]
        if not summary.grouping:
            tables, sentences = {}, [trend_sentence(summary.trends[0])]
            if len(set(plan.values[summary.swept])) <= _MOST_POINTS_LISTED:
                tables = {"": _means_by_point(summary, summary.swept)}
        if "expected_diversity" in runs:
            sentences.append(
                f"Over all runs, 1 − Σp² averages {runs['diversity'].mean():.5g};"
                f" its exact expectation is {runs['expected_diversity'].mean():.5g}."
            )
    if plan.system.detail == "trace":
        traces = list(summary.traces.values())
        names = [name_group({name: trace[0][name] for name in plan.axes}) for trace in traces]
        charts.append(trace_chart(traces, plan.system.trace_column, names))
    return View(plan_heading(plan), charts, tables, sentences, summary.table)


def _means_by_point(summary: Summary, swept: str) -> Table:
    return Table.from_rows(
        {**point, "runs": len(runs[swept])}
        | {name: describe_mean(runs[name])["mean"] for name in summary.measures}
        for point, runs in split(summary.runs, [swept])
    )
