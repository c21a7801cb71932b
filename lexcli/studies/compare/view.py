"""FiLex and trained agents on one plot, each on its own x scale, with the table of τ."""

import re
from collections.abc import Sequence

from lexcli.charts.model import Axis, Layer, Plot
from lexcli.charts.view import View
from lexcli.core.plurals import counted
from lexcli.core.text import show_cell
from lexcli.runs.labels import label, name_group, signed
from lexcli.runs.trend import Trend
from lexcli.runs.view import (
    setting_axis,
    stack,
    tau_interval,
    trend_chart,
    trend_layers,
    trend_title,
    turn_sentences,
)
from lexcli.studies.compare.comparison import Comparison, Entry
from lexcli.tables.table import Table

_FOLDERS = r"^.*[/\\](?=[^/\\]+\.py\b)"
_FILEX_STYLE = 1  # Orange, and the agents blue, as in the paper.


def _system_name(entry: Entry) -> str:
    return entry.label or ("FiLex" if entry.system == "filex" else entry.system)


def entry_name(entry: Entry) -> str:
    return ", ".join(filter(None, [_system_name(entry), name_group(entry.trend.group)]))


def pair_chart(entries: Sequence[Entry]) -> Plot:
    """The entries of one hyperparameter. FiLex's setting runs along the top."""
    kinds = {(_system_name(entry), *entry.trend.group) for entry in entries}
    if len(kinds) == 1 and entries[0].trend.group:
        return trend_chart([entry.trend for entry in entries])
    ours = [entry for entry in entries if entry.system == "filex"]
    theirs = [entry for entry in entries if entry.system != "filex"]
    spare = [style for style in range(len(entries) + 1) if style != _FILEX_STYLE or not ours]
    in_turn = [_FILEX_STYLE, *spare] if ours else spare
    styles = dict(zip([*ours[:1], *theirs, *ours[1:]], in_turn, strict=False))

    # The folders of a game's file would fill the legend, but may be all that sets two games apart.
    names = {entry: re.sub(_FOLDERS, "", entry_name(entry)) for entry in entries}
    if len(set(names.values())) < len(names):
        names = {entry: entry_name(entry) for entry in entries}

    def side(members: list[Entry]) -> list[Layer]:
        return stack([trend_layers(entry.trend, names[entry], styles[entry]) for entry in members])

    below = theirs or ours
    x, y = setting_axis([entry.trend for entry in below]), Axis(label(below[0].trend.measure))
    if not (ours and theirs):
        return Plot(trend_title(below[0].trend), x, y, side(below))
    top = setting_axis([entry.trend for entry in ours], " (FiLex)")
    return Plot(trend_title(below[0].trend), x, y, side(theirs), top, side(ours))


def comparison_view(comparison: Comparison) -> View:
    charts = [pair_chart(entries) for entries in comparison.panels.values()]
    games = {entry.system for entry in comparison.entries} - {"filex"}
    is_grid = comparison.seed is not None and len(games) > 1
    tables = {"Kendall's τ": _tau_table(comparison)}
    if is_grid and any(entry.system == "filex" for entry in comparison.entries):
        tables[
            "Signs of Kendall's τ against FiLex's: = agrees, ≠ disagrees, ? an interval spans zero"
        ] = _sign_table(comparison)
    seed = "" if comparison.seed is None else f" · seed {comparison.seed}"
    return View(comparison.title + seed, charts, tables, verdict(comparison), comparison.summary)


def verdict(comparison: Comparison) -> list[str]:
    counts, sentences = comparison.summary[0], []
    if decided := counts["agree"] + counts["disagree"]:
        cases = counted(decided, "case")
        sentences.append(f"FiLex predicts the sign of τ in {counts['agree']} of {cases}.")
    if counts["undecided"]:
        more = " more" if decided else ""
        sentences.append(f"Undecided: {counts['undecided']}{more}, where τ may well be zero.")
    for entry in comparison.entries:
        if entry.trend.correlation.tau is None:
            sentences.append(f"{entry_name(entry)}: {entry.trend.why_undefined()}.")
    alike: dict[tuple[str, str], list[Trend]] = {}
    for entry in comparison.entries:
        alike.setdefault((_system_name(entry), entry.trend.setting), []).append(entry.trend)
    for (system, _), trends in alike.items():
        sentences += [f"{system}: {sentence}" for sentence in turn_sentences(trends)]
    if dropped := sum(entry.trend.dropped for entry in comparison.entries):
        sentences.append(
            f"{dropped:,} runs are left out of τ: they failed at the game or have no value."
        )
    return sentences


def _tau_table(comparison: Comparison) -> Table:
    rows = []
    for entry in comparison.entries:
        found = entry.trend.correlation
        rows.append(
            {
                "x": label(entry.trend.setting),
                "system": entry_name(entry),
                "τ": signed(found.tau),
                "95% interval": tau_interval(entry.trend),
                "paper": signed(entry.paper_tau),
                "n": len(entry.trend.x),
                "dropped": entry.trend.dropped,
                "agrees": "" if entry.system == "filex" else show_cell(comparison.agrees(entry)),
            }
        )
    columns = Table.from_rows(rows).columns
    return Table({name: cells for name, cells in columns.items() if set(cells) - {"–", ""}})


def _sign_table(comparison: Comparison) -> Table:
    def cell(entry: Entry) -> str:
        if entry.system == "filex":
            return {1: "+", -1: "−", None: "?"}[entry.trend.correlation.sign]
        mark = {True: "=", False: "≠", None: "?"}[comparison.agrees(entry)]
        return f"{signed(entry.trend.correlation.tau)} {mark}"

    return Table.from_rows(
        {"hyperparameter": label(name)} | {entry_name(entry): cell(entry) for entry in entries}
        for name, entries in comparison.panels.items()
    )
