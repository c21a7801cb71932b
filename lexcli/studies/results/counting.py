"""Count each of lexcli's runs once, however many rows it has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexcli.core.errors import InputError
from lexcli.core.progress import notes
from lexcli.runs.groups import first_rows
from lexcli.runs.system import System
from lexcli.studies.results.columns import is_bookkeeping, is_identifier, known_measures
from lexcli.studies.results.results import Results
from lexcli.tables.table import Table


def once_each(results: Results, used: Sequence[str]) -> Results:
    """One row for each run, or for each moment or word if the columns `used` ask for those.

    In other programs' tables nothing shows two rows to be one run, so every row counts.
    """
    if (system := results.system) is None:
        return results
    runs = results if results.time is None or results.time in used else _last_rows(results, system)
    if "seed" not in runs.columns or np.diff(np.sort(runs.numbers("seed"))).all():
        return runs
    outcomes = {*known_measures(), system.trace_column, "word"}
    named = [n for n in runs.columns if is_identifier(n) or not is_bookkeeping(n)]
    names = [*(name for name in named if name not in outcomes and runs.varies(name)), *used]
    by_word = "word" in runs.columns and any(n.startswith(("word", "probability")) for n in used)
    kept = np.isnan(runs.numbers("seed"))
    kept[first_rows(runs.groups([*names, "word"] if by_word else names))] = True
    if not kept.all():
        _refuse_rounded_seeds(runs)
        if by_word or "word" not in runs.columns:
            again = f"{len(kept) - kept.sum():,} rows repeat an earlier run's seed and settings"
            notes.warning(f"{results.name}: {again}, and count once.")
    return runs.take(kept)


def _last_rows(results: Results, system: System) -> Results:
    names = [*results.settings, system.trace_column, *{"status"} & set(results.columns)]
    columns: dict[str, Any] = {"row": range(len(results))}
    for factor in map(results.factor, names):
        columns[factor.name] = np.array(factor.levels, object)[factor.codes]
    kept = np.zeros(len(results), bool)
    kept[replace(system, detail="trace").last_rows(Table(columns)).columns["row"]] = True
    return results.take(kept)


def _refuse_rounded_seeds(results: Results) -> None:
    """A spreadsheet shows a long seed as 1.23457E+14, and saves what it shows."""
    for sheet in (sheet for sheet in results.sheets if sheet.delimiter and "seed" in sheet.cells):
        if "e+" in "".join(filter(None, sheet.levels("seed")[1])).lower():
            raise InputError(
                f"{sheet.name}: a spreadsheet has rounded the seeds, as in 1.23E+14, so equal"
                " rows may or may not be one run; save the seed column in full, or delete it to"
                " count every row"
            )
