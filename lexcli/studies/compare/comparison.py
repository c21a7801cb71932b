"""Trends side by side: does each system's entropy move the way that FiLex predicts?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.progress import notes
from lexcli.runs.trend import Trend
from lexcli.studies.compare.studies import COUNTERPARTS, LEWIS_COUNTERPARTS
from lexcli.tables.table import Table

COLUMNS = (
    *("hyperparameter", "system", "n", "dropped", "tau", "tau_low", "tau_high", "p_value"),
    *("paper_tau", "agrees", "x", "y", "turn", "turn_at"),
)


@dataclass(frozen=True, eq=False)
class Entry:
    hyperparameter: str
    system: str
    trend: Trend
    paper_tau: float | None = None
    label: str = ""
    """The user's name for the file, which then stands for `system`."""


@dataclass(frozen=True, repr=False)
class Comparison(Result):
    entries: Sequence[Entry]
    title: str = ""
    seed: int | None = None
    planned: Table | None = None
    """The rows of a dry run."""

    def view(self) -> View:
        from lexcli.studies.compare.view import comparison_view

        return comparison_view(self)

    def headline(self) -> str:
        return self.title or "Kendall's τ against " + ", ".join(self.panels)

    @cached_property
    def panels(self) -> dict[str, list[Entry]]:
        """The entries of each hyperparameter."""
        panels: dict[str, list[Entry]] = {}
        for entry in self.entries:
            panels.setdefault(entry.hyperparameter, []).append(entry)
        return panels

    def counterparts(self, entry: Entry) -> list[Entry]:
        """FiLex's entries for the agents' entry, and the other way round."""
        panel = self.panels[entry.hyperparameter]
        return [other for other in panel if (other.system == "filex") != (entry.system == "filex")]

    def agrees(self, entry: Entry) -> bool | None:
        """Whether τ has the sign of its counterparts'; None where an interval spans zero."""
        signs = [each.trend.correlation.sign for each in (entry, *self.counterparts(entry))]
        return None if len(signs) == 1 or None in signs else len(set(signs)) == 1

    @cached_property
    def rows(self) -> Table:
        if self.planned is not None:
            return self.planned
        groupings = dict.fromkeys(name for entry in self.entries for name in entry.trend.group)
        return Table.from_rows(
            {"hyperparameter": entry.hyperparameter, "system": entry.label or entry.system}
            | entry.trend.figures()
            | {"paper_tau": entry.paper_tau, "agrees": self.agrees(entry)}
            | {"x": entry.trend.setting, "y": entry.trend.measure}
            | {f"by_{n}" if n in COLUMNS else n: entry.trend.group.get(n) for n in groupings}
            | ({} if self.seed is None else {"seed": self.seed})
            | entry.trend.turn
            for entry in self.entries
        )

    @cached_property
    def summary(self) -> Table:
        """How many of FiLex's predictions hold."""
        tested = [e for e in self.entries if e.system != "filex" and self.counterparts(e)]
        verdicts = [self.agrees(entry) for entry in tested]
        counts = {"agree": True, "disagree": False, "undecided": None}
        return Table.from_rows(
            [{"pairs": len(tested)} | {n: verdicts.count(v) for n, v in counts.items()}]
        )


def pair_up(found: Sequence[Entry]) -> Comparison:
    """Set each of FiLex's trends beside those that it stands for."""

    def own_name(trend: Trend) -> str:
        return trend.setting.removeprefix("1/")

    predicting = {own_name(entry.trend) for entry in found if entry.system == "filex"}
    published = {
        own_name(entry.trend): (LEWIS_COUNTERPARTS if entry.system == "lewis" else COUNTERPARTS)
        for entry in found
        if entry.system != "filex"
    }
    stands_for = {name: pairs.get(name, name) for name, pairs in published.items()}
    if len(predicting) == len(published) == 1:
        (ours,), (theirs,) = predicting, published
        if published[theirs].get(theirs, ours) != ours:
            notes.warning("The study pairs %s with %s, not %s.", theirs, stands_for[theirs], ours)
        stands_for = {theirs: ours}
    entries = []
    for entry in found:
        names = [name for name, ours in stands_for.items() if ours == own_name(entry.trend)]
        for name in names if entry.system == "filex" and names else [own_name(entry.trend)]:
            entries.append(replace(entry, hyperparameter=name))
    order = list(dict.fromkeys(entry.hyperparameter for entry in entries))
    return Comparison(
        sorted(entries, key=lambda e: (order.index(e.hyperparameter), e.system != "filex"))
    )
