"""What the Sweep screen shows of a study, as its runs come in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text

from lexcli.charts.model import Means, Points
from lexcli.core.text import printable, show_cell
from lexcli.runs.labels import signed
from lexcli.studies.compare.comparison import Comparison, Entry
from lexcli.studies.compare.view import entry_name, verdict
from lexcli.studies.predict.curves import sweep_curve
from lexcli.tables.table import Table
from lexcli.tui.common.scene import ChartMaker, Scene
from lexcli.tui.sweep.panel import panel_plot
from lexcli.tui.sweep.study import Gathered, LiveStudy

_CURVE_STYLE = 2
_SIGNS = {"agree": "agrees", "disagree": "disagrees", "undecided": "undecided"}


def live_scene(study: LiveStudy) -> Scene:
    finished = study.finished
    entries = [
        experiment.entry(trend)
        for experiment in study.planned.experiments
        for trend in study.sweeps[experiment.file_name].trends()
    ]
    comparison = Comparison(entries, study.planned.study.title, study.seed)
    panels = {tuple(e.trend for e in panel): panel for panel in comparison.panels.values()}
    study.makers = {
        trends: study.makers.get(trends) or _maker(study, panel) for trends, panel in panels.items()
    }
    scene = comparison_scene(comparison, study.command, list(study.makers.values()))
    grid = study.trained[0]
    return replace(
        scene,
        rows=(grid.rows if grid.batches else None) if study.is_grid else scene.rows,
        caption=f"{finished:,} of {study.total:,} runs",
        runs=None if study.request.runs_dir else study.copy_runs,
        inputs=list(study.folder.glob("*.csv")),
    )


def _maker(study: LiveStudy, entries: Sequence[Entry]) -> ChartMaker:
    swept = entries[0].hyperparameter
    sweeps = [each for each in study.trained if each.experiment.swept == swept]
    values = np.array(sweeps[0].plan.values[swept], float)
    span = float(values.min()), float(values.max())
    # The axis spans the planned values from the start, so that points stay where they fall.
    unseen = Points(span, [np.nan, np.nan])
    lone = len(sweeps) == 1 and not study.is_grid
    return partial(panel_plot, entries, unseen, _calibrated(sweeps[0], span) if lone else None)


def _calibrated(sweep: Gathered, span: tuple[float, float]) -> Means | None:
    if not sweep.runs:
        return None
    plan = sweep.plan
    count = len(sweep.runs["entropy"])
    fixed = {name: np.array([values[0]] * count) for name, values in plan.values.items()}
    runs = fixed | dict(sweep.runs)
    return sweep_curve(plan.system, runs, sweep.experiment.swept, span, _CURVE_STYLE)


def comparison_scene(
    comparison: Comparison, command: Sequence[str], makers: Sequence[ChartMaker]
) -> Scene:
    counts = comparison.summary[0]
    filex = [entry for entry in comparison.entries if entry.system == "filex"]
    agents = [entry for entry in comparison.entries if entry.system != "filex"]
    if counts["pairs"] > 1:
        readings = [("signs that agree", str(counts["agree"]))]
        readings += [(kind, str(counts[kind])) for kind in ("disagree", "undecided")]
    else:
        names = ["Kendall's τ, {}", "for {}"]
        readings = [
            (name.format(entry_name(entry)), signed(entry.trend.correlation.tau))
            for name, entry in zip(names, [*agents, *filex], strict=False)
        ]
        readings += [("sign", word) for kind, word in _SIGNS.items() if counts[kind]]
    if agents:
        readings.append(("agents' runs", f"{sum(len(each.trend.x) for each in agents):,}"))
        readings.append(("left out", f"{sum(each.trend.dropped for each in agents):,}"))
    if filex:
        readings.append(("FiLex's runs", f"{sum(len(t.x) for t in {e.trend for e in filex}):,}"))
    begun = [entry for entry in comparison.entries if len(entry.trend.x) or entry.trend.dropped]
    table = next(iter(comparison.view().tables.values()))
    findings = findings_text(table, verdict(replace(comparison, entries=begun)))
    charts = {f"panel{number}": make for number, make in enumerate(makers)}
    return Scene(command, lambda: comparison.rows, charts, readings, texts={"taus": findings})


def findings_text(figures: Table, sentences: Sequence[str]) -> Text:
    """A table, with the verdict below it."""
    columns = []
    for name, cells in figures.columns.items():
        texts = [printable(name), *(printable(show_cell(cell)) for cell in cells)]
        pad = str.ljust if name in ("x", "system") else str.rjust
        columns.append([pad(text, max(map(len, texts))) for text in texts])
    table = ["  ".join(row) for row in zip(*columns, strict=True)]
    text = Text("\n".join([*table, *map(printable, sentences)]), no_wrap=True)
    text.stylize("bold", 0, len(table[0]) if table else 0)
    return text
