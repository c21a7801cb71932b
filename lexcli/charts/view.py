"""What a result looks like to a person, in any interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lexcli.charts.model import Chart
from lexcli.core.errors import SettingError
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

    def pick_charts(self, wanted: str | None) -> list[Chart]:
        """Those named, with commas, by their number from 1 or by words of their title; else all."""
        if wanted is None:
            return list(self.charts)
        numbered = {str(number): chart for number, chart in enumerate(self.charts, 1)}
        picked = []
        for name in (part.strip() for part in wanted.casefold().split(",")):
            exact = [chart for n, chart in numbered.items() if name in (n, chart.title.casefold())]
            partly = [c for c in self.charts if name in c.title.casefold() and not name.isdigit()]
            if len(found := exact or partly) != 1:
                listed = "; ".join(f"{n} {chart.title}" for n, chart in numbered.items())
                problem = "fits several charts" if found else "is no chart"
                raise SettingError("chart", f"{name!r} {problem}; give a number from: {listed}")
            picked += found
        return picked


def verdict_lines(summary: Table) -> list[str]:
    """The verdict on each corpus, after its name if there are several."""
    if len(summary) == 1:
        return [summary[0]["verdict"]]
    return [f"{row['corpus']}: {row['verdict']}" for row in summary]
