"""What the Sweep screen shows: a study as its runs come in, or results read from files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rich.text import Text

from lexcli.charts.model import Chart, Layer, Line, Means, Plot, Points
from lexcli.charts.scales import Scale
from lexcli.charts.view import show_cell
from lexcli.core.errors import InputError
from lexcli.core.progress import Progress
from lexcli.core.text import printable
from lexcli.runs.labels import label, signed
from lexcli.runs.record import record_path
from lexcli.runs.trend import Trend
from lexcli.studies.compare.compare import compare
from lexcli.studies.compare.comparison import Comparison, Entry
from lexcli.studies.compare.view import entry_name, pair_chart, verdict
from lexcli.studies.predict.curves import sweep_curve
from lexcli.studies.report.report import Report, report
from lexcli.tables.table import Table
from lexcli.tui.common.scene import ChartMaker, Scene, options, path_argument
from lexcli.tui.sweep.study import Gathered, LiveStudy

_TITLE_COLUMNS, _LEGEND_COLUMNS = 32, 100
_FEW_RUNS = 100
_CURVE_STYLE = 2
_SIGNS = {"agree": "agrees", "disagree": "disagrees", "undecided": "undecided"}


class LiveScenes:
    """A panel whose runs have not changed keeps its maker, and so is not drawn again."""

    def __init__(self, study: LiveStudy) -> None:
        self.study = study
        self._makers: dict[tuple[Trend, ...], ChartMaker] = {}

    def latest(self) -> Scene:
        study, finished = self.study, self.study.finished
        entries = [
            experiment.entry(trend)
            for experiment in study.planned.experiments
            for trend in study.sweeps[experiment.file_name].trends()
        ]
        comparison = Comparison(entries, study.planned.study.title, study.seed)
        panels = {tuple(e.trend for e in panel): panel for panel in comparison.panels.values()}
        self._makers = {
            trends: self._makers.get(trends) or self._maker(panel)
            for trends, panel in panels.items()
        }
        scene = _comparison_scene(comparison, study.command, list(self._makers.values()))
        grid = study.trained[0]
        return replace(
            scene,
            rows=(grid.rows if grid.batches else None) if study.is_grid else scene.rows,
            caption=f"{finished:,} of {study.total:,} runs",
            runs=None if study.request.runs_dir else study.copy_runs,
            inputs=list(study.folder.glob("*.csv")),
        )

    def _maker(self, entries: Sequence[Entry]) -> ChartMaker:
        swept = entries[0].hyperparameter
        sweeps = [each for each in self.study.trained if each.experiment.swept == swept]
        values = np.array(sweeps[0].plan.values[swept], float)
        span = float(values.min()), float(values.max())
        # The axis spans the planned values from the start, so that points stay where they fall.
        unseen = Points(span, [np.nan, np.nan])
        lone = len(sweeps) == 1 and not self.study.is_grid
        return partial(_panel, entries, unseen, _calibrated(sweeps[0], span) if lone else None)


def _calibrated(sweep: Gathered, span: tuple[float, float]) -> Means | None:
    if not sweep.runs:
        return None
    plan = sweep.plan
    count = len(sweep.runs["entropy"])
    fixed = {name: np.array([values[0]] * count) for name, values in plan.values.items()}
    runs = fixed | dict(sweep.runs)
    return sweep_curve(plan.system, runs, sweep.experiment.swept, span, _CURVE_STYLE)


def opened_scene(path: Path, given: Mapping[str, Any], progress: Progress) -> Scene:
    """A file of results, or a folder's CSV files, as `report` or `compare` reads them."""
    files = sorted(path.glob("[!.]*.csv")) if path.is_dir() else [path]
    if not files:
        raise InputError(f"{path} holds no CSV files; pick a file of results")
    settings = {name: value for name, value in given.items() if value is not None}
    view, keep_failed = settings.pop("view", None), settings.pop("keep_failed") == "yes"
    words = [*map(path_argument, files), *options(**settings)]
    scene = None
    if view == "trends" or (view is None and all(record_path(file).exists() for file in files)):
        try:
            found = compare(*files, keep_failed=keep_failed, progress=progress, **settings)
        except InputError:
            if view:  # Otherwise the runs have no trend, but still have means.
                raise
        else:
            makers = [partial(_panel, entries, None, None) for entries in found.panels.values()]
            command = ["compare", *words, *(["--keep-failed"] if keep_failed else [])]
            scene = _comparison_scene(found, command, makers)
    scene = scene or _report_scene(report(*files, progress=progress, **settings), words)
    return replace(scene, caption=path.name, inputs=files)


def _report_scene(found: Report, words: Sequence[str]) -> Scene:
    def just(chart: Chart) -> ChartMaker:
        return lambda _: chart

    view, measure = found.view(), found.cells.estimates[found.drawn[0]]
    readings = [
        ("rows in the means", f"{measure.n.sum():,}"),
        ("conditions", f"{len(found.cells):,}"),
        ("empty cells", f"{measure.dropped.sum():,}"),
    ]
    return Scene(
        ["report", *words],
        lambda: found.rows,
        {f"panel{number}": just(chart) for number, chart in enumerate(view.charts)},
        readings,
        texts={"taus": _findings(next(iter(view.tables.values()), Table({})), view.sentences)},
    )


def _panel(
    entries: Sequence[Entry], unseen: Points | None, curve: Means | None, size: tuple[int, int]
) -> Plot:
    plot = pair_chart(entries)
    layers = list(plot.layers)
    if plot.top:  # The agents' few runs must stand out from FiLex's thousand.
        layers = list(map(_emphasised, layers))
        plot = replace(plot, top_layers=list(map(_subdued, plot.top_layers)))
    if any(isinstance(layer, Means) for layer in layers):
        # The intervals of two or three runs can be ten bits wide, and would flatten the means.
        heights = [layer.y for layer in (*layers, *plot.top_layers)]
        plot = replace(plot, y=replace(plot.y, limits=Scale.fit(plot.y, heights).limits))
    if curve:  # It takes the place of the agents' trend line.
        curve = curve if size[0] >= _TITLE_COLUMNS else replace(curve, label="")
        layers = [curve, *(layer for layer in layers if not isinstance(layer, Line))]
    if unseen:
        layers.append(unseen)
        plot = replace(plot, x=replace(plot.x, log=True, ticks=None))
    plot = replace(plot, layers=layers)
    if size[0] < _LEGEND_COLUMNS:
        sides = (list(map(_briefly_named, side)) for side in (plot.layers, plot.top_layers))
        plot = replace(plot, layers=next(sides), top_layers=next(sides))
    if size[0] >= _TITLE_COLUMNS:
        return plot
    top = plot.top and replace(plot.top, label=plot.top.label.removesuffix(" (FiLex)"))
    title = label(entries[0].hyperparameter)
    return replace(plot, title=title, y=replace(plot.y, label=""), top=top)


def _briefly_named(layer: Layer) -> Layer:
    """The figure comes last in a legend, so it would be the part that is cut off."""
    brief = layer.label.replace(" Kendall's τ =", "").replace(" FiLex, 95% of runs", "")
    return replace(layer, label=brief)


def _emphasised(layer: Layer) -> Layer:
    if isinstance(layer, Points):
        return replace(layer, prominent=np.size(layer.x) <= _FEW_RUNS)
    return layer


def _subdued(layer: Layer) -> Layer:
    return replace(layer, faint=True) if isinstance(layer, Points) else layer


def _comparison_scene(
    comparison: Comparison, command: Sequence[str], makers: Sequence[ChartMaker]
) -> Scene:
    counts, rows = comparison.summary[0], comparison.rows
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
    findings = _findings(table, verdict(replace(comparison, entries=begun)))
    charts = {f"panel{number}": make for number, make in enumerate(makers)}
    return Scene(command, lambda: rows, charts, readings, texts={"taus": findings})


def _findings(figures: Table, sentences: Sequence[str]) -> Text:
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
