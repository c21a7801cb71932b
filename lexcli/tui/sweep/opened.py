"""What the Sweep screen shows of results that are read from files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lexcli.core.errors import InputError
from lexcli.core.progress import Progress
from lexcli.runs.record import record_path
from lexcli.studies.compare.compare import compare
from lexcli.studies.report.report import Report, report
from lexcli.tables.table import Table
from lexcli.tui.common.scene import Scene, at_any_size, options, path_argument
from lexcli.tui.sweep.panel import panel_plot
from lexcli.tui.sweep.scene import comparison_scene, findings_text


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
            makers = [partial(panel_plot, entries, None, None) for entries in found.panels.values()]
            command = ["compare", *words, *(["--keep-failed"] if keep_failed else [])]
            scene = comparison_scene(found, command, makers)
    scene = scene or _report_scene(report(*files, progress=progress, **settings), words)
    return replace(scene, caption=path.name, inputs=files)


def _report_scene(found: Report, words: Sequence[str]) -> Scene:
    view, measure = found.view(), found.cells.estimates[found.drawn[0]]
    readings = [
        ("rows in the means", f"{measure.n.sum():,}"),
        ("conditions", f"{len(found.cells):,}"),
        ("empty cells", f"{measure.dropped.sum():,}"),
    ]
    return Scene(
        ["report", *words],
        lambda: found.rows,
        {f"panel{number}": at_any_size(chart) for number, chart in enumerate(view.charts)},
        readings,
        texts={"taus": findings_text(next(iter(view.tables.values()), Table({})), view.sentences)},
    )
