"""What a result looks like to a person, in any interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexcli.charts.model import Chart
from lexcli.tables.table import Table


@dataclass(frozen=True)
class View:
    """A terminal shows these in order: heading, charts, tables, sentences. All text is plain."""

    heading: str = ""
    charts: Sequence[Chart] = ()
    tables: Mapping[str, Table] = field(default_factory=dict)
    """Short tables, by title. A title can be empty."""
    sentences: Sequence[str] = ()
    summary: Table | None = None
    """For `--summary` and for JSON; a terminal shows it only if it is in `tables` too."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """Further members of the JSON object."""
    why_no_charts: str = "these results have no plot"


def verdict_lines(summary: Table) -> list[str]:
    """The verdict on each corpus, after its name if there are several."""
    if len(summary) == 1:
        return [summary[0]["verdict"]]
    return [f"{row['corpus']}: {row['verdict']}" for row in summary]


def show_cell(value: Any) -> str:
    """A cell for reading: four significant digits, and a dash where it is empty."""
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 1e4 <= abs(value) < 1e9 else f"{value:.4g}"
    return str(value)
