"""The public `report`: means with intervals, from anyone's results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.calls import public
from lexcli.core.errors import InputError, SettingError
from lexcli.core.names import Names, as_labels, listed
from lexcli.core.progress import Progress, unwatched
from lexcli.core.wording import mention
from lexcli.runs.means import Cells
from lexcli.studies.report.contrasts import Contrasts
from lexcli.studies.report.layout import Layout, choose_layout
from lexcli.studies.results.counting import once_each
from lexcli.studies.results.reading import read_results
from lexcli.studies.results.results import Results
from lexcli.tables.reading import TableSource
from lexcli.tables.settings import TableSettings
from lexcli.tables.sheet import column_key
from lexcli.tables.table import Table

MOST_REPORTED = 10**6


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    name: str
    layout: Layout
    cells: Cells
    drawn: Sequence[str]
    """The measures that the view shows."""
    contrasts: Contrasts | None = None
    heatmap: bool = False
    is_trace: bool = False

    @cached_property
    def rows(self) -> Table:
        """A row for each cell and measure."""
        differences = self.contrasts.figures if self.contrasts else {}
        return self.cells.tabulate(
            {
                measure: {**found._asdict(), **differences.get(measure, {})}
                for measure, found in self.cells.estimates.items()
            }
        )

    @property
    def summary(self) -> Table:
        """The rows, as they are a summary already."""
        return self.rows

    def view(self) -> View:
        from lexcli.studies.report.view import report_view

        return report_view(self)


@public(TableSettings)
def report(
    *files: TableSource,
    x: str | None = None,
    y: Names = None,
    by: Names = None,
    against: object = None,
    heatmap: bool = False,
    rate: Names = None,
    label: Names = None,
    progress: Progress = unwatched,
    **settings: object,
) -> Report:
    """Each measure's mean, s.d. and 95% interval in each condition, as `lexcli report` gives them.

    It takes files, Tables and DataFrames; see `.rows` and `.figure()`. The keywords are the
    command's options.
    """
    if not files:
        raise InputError("there is nothing to report; name a file of results, or - for a pipe")
    results = read_results(files, as_labels(label), settings, progress)
    results = _with_labels(results, bool(label), [x or "", *listed(by)])
    progress(1, 3)
    layout = choose_layout(results, x, listed(y), listed(by))
    if heatmap and len(layout.grouping) < 2:
        options = f"{mention('x')} and {mention('by')}"
        raise SettingError("heatmap", f"needs two settings; name them with {options}")
    results = once_each(results, [*layout.grouping, *layout.y])
    progress(2, 3)
    if results.count(*layout.grouping) * len(layout.y) > MOST_REPORTED:
        raise InputError(
            f"the report would pass the limit of {MOST_REPORTED:,} rows, one for each cell and"
            f" measure; choose fewer with {mention('x')}, {mention('by')} and {mention('y')}"
        )
    cells = Cells.of(
        [results.factor(name) for name in layout.grouping],
        {name: results.numbers(name) for name in layout.y},
        _rates(results, layout, listed(rate)),
    )
    contrasts = None if against is None else Contrasts.of(cells, against)
    is_trace = layout.x is not None and layout.x == results.time
    drawn = layout.y if y else layout.y[:1]
    return Report(results.name, layout, cells, drawn, contrasts, heatmap, is_trace)


def _with_labels(results: Results, labelled: bool, asked: Sequence[str]) -> Results:
    """Files are conditions, except lexcli's own, whose columns say all that shaped their runs."""
    column = "source_file" if "file" in results.columns else "file"
    if labelled or column in asked or (len(results.sheets) > 1 and results.system is None):
        return replace(results, label_column=column)
    return results


def _rates(results: Results, layout: Layout, names: Sequence[str]) -> list[str]:
    rates = list(map(column_key, names))
    for name in rates:
        if name not in layout.y:
            raise SettingError("rate", f"must be among the measures: {', '.join(layout.y)}")
        if ((results.numbers(name) < 0) | (results.numbers(name) > 1)).any():
            raise SettingError("rate", f"{name} has values outside 0 to 1")
    return rates
