"""The output options of every command, and sending results where they say."""

import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from lexcli.core.errors import SettingError, refuse_unused
from lexcli.core.names import listed
from lexcli.core.progress import Progress, notes
from lexcli.tables.table import Table
from lexcli.tables.writing import FORMATS, formatted

if TYPE_CHECKING:
    from lexcli.charts.view import View
    from lexcli.core.outputs import Outputs

_ROWS_SHOWN = 40


def _option(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Output", **more)


@dataclass(frozen=True)
class Output:
    format: Annotated[
        Literal["auto", "table", "csv", "json", "markdown", "latex"],
        _option(
            help="auto (a table and a plot on a terminal, CSV in a pipe), table, csv, json,"
            " markdown or latex.",
            metavar="NAME",
            show_default=False,
        ),
    ] = "auto"
    output: Annotated[
        Path | None,
        _option(
            "--output",
            "-o",
            help="Write the results to a .csv, .json, .md or .tex file.",
            metavar="FILE",
        ),
    ] = None
    overwrite: Annotated[bool, _option("--overwrite", help="Replace earlier results.")] = False
    figure: Annotated[
        Path | None, _option(help="Save the plot as .png, .svg or .pdf.", metavar="FILE")
    ] = None
    figure_size: Annotated[
        str | None, _option(help="The figure's width, or both sides: 85mm, 7x3in.", metavar="SIZE")
    ] = None
    title: Annotated[
        str | None, _option(help="The figure's title; empty for none.", metavar="TEXT")
    ] = None
    chart: Annotated[
        str | None,
        _option(
            help="Draw only these charts in the figure, by number or by words of the title.",
            metavar="A,B",
        ),
    ] = None
    columns: Annotated[
        str | None, _option(help="Keep only these columns, in this order.", metavar="A,B")
    ] = None
    no_header: Annotated[bool, _option("--no-header", help="Leave out the CSV header.")] = False
    summary: Annotated[bool, _option("--summary", help="Give the summary, not the rows.")] = False

    @property
    def file(self) -> Path | None:
        return None if self.output in (None, Path("-")) else self.output.expanduser()

    @property
    def figure_file(self) -> Path | None:
        return self.figure and self.figure.expanduser()

    @property
    def kind(self) -> str:
        """The format of the results themselves: table, csv, json, markdown or latex."""
        if self.file is not None:
            return FORMATS.get(self.file.suffix.lower(), "")
        if self.format != "auto":
            return self.format
        return "table" if sys.stdout.isatty() and not (self.summary or self.no_header) else "csv"

    @property
    def displays(self) -> bool:
        """Whether a person sees the tables and plots."""
        if self.file is None:
            return self.kind == "table"
        return self.format == "table" or (self.format == "auto" and sys.stdout.isatty())

    @property
    def draws(self) -> bool:
        """Whether the charts are needed."""
        return self.displays or self.figure is not None

    @property
    def needs_view(self) -> bool:
        """Whether anything is needed beyond the rows."""
        return self.draws or self.summary or self.kind == "json"

    def check(
        self,
        inputs: Iterable[Path | str] = (),
        *,
        replaceable: Callable[[Path], bool] = lambda path: False,
    ) -> "Outputs":
        """Refuse bad destinations before the work starts. Claim any others from the result."""
        from lexcli.charts.figure_files import FIGURE_SUFFIXES, is_our_figure, parse_size
        from lexcli.core.outputs import Outputs

        outputs = Outputs(inputs, self.overwrite)
        if self.file is not None:
            outputs.claim("output", self.file, suffixes=FORMATS, replaceable=replaceable)
        self.check_format()
        if self.figure is None:
            refuse_unused(
                "is for --figure", figure_size=self.figure_size, title=self.title, chart=self.chart
            )
            return outputs
        outputs.claim("figure", self.figure, suffixes=FIGURE_SUFFIXES, replaceable=is_our_figure)
        if self.figure_size is not None:
            parse_size(self.figure_size)
        return outputs

    def check_format(self) -> None:
        if self.format in FORMATS.values() and self.format != self.kind:
            raise SettingError("format", f"is {self.format}, but {self.file} says {self.kind}")
        if self.columns is not None and not listed(self.columns):
            raise SettingError("columns", "needs the name of a column")
        if self.no_header and self.kind != "csv":
            raise SettingError("no_header", f"is for CSV, not {self.kind}")

    def chosen(self, available: Iterable[str]) -> list[str]:
        """The columns to write. Where they are known early, call this to fail early."""
        return list(self._select(Table({name: [] for name in available})).columns)

    def progress(self, description: str, streams: bool = False) -> AbstractContextManager[Progress]:
        """A progress bar, unless rows that stream to the same terminal would tear it."""
        from lexcli.cli.status import progress_bar

        clashes = streams and self.file is None and self.kind != "table" and sys.stdout.isatty()
        return progress_bar(description, shown=not clashes)

    def emit(
        self, rows: Table | Iterable[Table], view: Callable[[], "View"], *, written: bool = False
    ) -> None:
        """Send out the rows, unless they are already `written`, and then the view.

        `view` is called only if it is needed, once, and after the last of `rows`.
        """
        view = cache(view)
        tables: Iterable[Table] = [rows] if isinstance(rows, Table) else rows
        if self.summary:
            _skim(tables)
            if (summary := view().summary) is None:
                raise SettingError("summary", "these results have no summary")
            tables = [summary]
        tables = map(self._select, tables)
        try:
            self._send(tables, view, written)
        except BrokenPipeError:
            if self.figure is None:
                raise
            _skim(tables)  # The reader has left, but the figure is still wanted, of all the rows.
        if self.figure_file is not None:
            self._save_figure(self.figure_file, view())
        if self.file is not None and sys.stderr.isatty():
            notes.info("The results are in %s.", self.file)

    def _send(self, tables: Iterable[Table], view: Callable[[], "View"], written: bool) -> None:
        first_rows = None
        if written or self.kind == "table":
            first_rows = _skim(tables)
        else:
            self._write(tables, view)
        if self.displays:
            from lexcli.cli.display import show_rows, show_view

            if first_rows is not None and (self.columns or self.summary):
                show_rows(*first_rows)
            else:
                show_view(view())

    def _select(self, table: Table) -> Table:
        return table.select(self.columns) if self.columns is not None and table.columns else table

    def _write(self, tables: Iterable[Table], view: Callable[[], "View"]) -> None:
        from lexcli.core.outputs import write_text

        def extras() -> dict[str, Any]:
            from lexcli.runs.record import provenance

            summary = None if self.summary else view().summary
            members: dict[str, Any] = {} if summary is None else {"summary": summary}
            return members | {"made_by": provenance(), **view().extras}

        tables = iter(tables)  # Stored runs come only at the end: until then, start no draft.
        tables = chain([*islice(tables, 1)], tables)
        pieces = formatted(tables, self.kind, not self.no_header, extras)
        if self.file is not None:
            write_text(self.file, pieces)
            return
        for piece in pieces:  # Data is UTF-8 in any locale, so that no symbol is lost.
            sys.stdout.buffer.write(piece.encode())
            sys.stdout.buffer.flush()

    def _save_figure(self, path: Path, view: "View") -> None:
        if not view.charts:
            raise SettingError("figure", view.why_no_charts)
        from lexcli.charts.figure import save_figure
        from lexcli.charts.figure_files import parse_size

        charts = view.pick_charts(self.chart)
        size = None if self.figure_size is None else parse_size(self.figure_size)
        with self.progress("Drawing") as progress:
            save_figure(charts, path, size=size, title=self.title, progress=progress)


def _skim(tables: Iterable[Table]) -> tuple[Table, int]:
    """Go through all the rows, and keep the first few and their number."""
    first, count = Table({}), 0
    for table in tables:
        first = Table.join([first, table[: _ROWS_SHOWN - len(first)]])
        count += len(table)
    return first, count
