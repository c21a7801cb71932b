"""Read files or tables of results."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from lexcli.core.errors import SettingError, refuse_unused
from lexcli.core.files import refuse_piped_twice
from lexcli.core.progress import Progress, unwatched
from lexcli.core.settings import parameters
from lexcli.studies.results.columns import maker
from lexcli.studies.results.results import Results
from lexcli.tables.objects import as_cells
from lexcli.tables.reading import TableSource, is_file, read_sheet
from lexcli.tables.settings import TableSettings
from lexcli.tables.sheet import Sheet

_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)


def read_results(
    sources: Sequence[TableSource],
    labels: Sequence[str] = (),
    settings: Mapping[str, object] | None = None,
    progress: Progress = unwatched,
) -> Results:
    """Read files or tables. Without `labels`, each file is called by its name."""
    reading = TableSettings.of(settings or {})
    refuse_piped_twice(sources)
    if not any(map(is_file, sources)):
        refuse_unused("is for files", encoding=reading.encoding, delimiter=reading.delimiter)
    if labels and len(labels) != len(sources):
        raise SettingError(
            "label", f"must be given once for each file: {len(labels)} for {len(sources)} files"
        )
    sheets = []
    for place, source in enumerate(sources):
        progress(place, len(sources) if len(sources) > 1 else 0)
        name = "the table" if len(sources) == 1 else f"table {place + 1}"
        sheet = read_sheet(source, reading, flat=True, name=name)
        _refuse_footer(sheet)
        sheets.append(_up_to_date(sheet))
    stems = [Path(sheet.name.removesuffix(".gz")).stem for sheet in sheets]
    names = [sheet.name for sheet in sheets]
    return Results(sheets, labels or (stems if len(set(stems)) == len(set(names)) else names))


def _up_to_date(sheet: Sheet) -> Sheet:
    """Give an older release's rows the settings that their model has gained since."""
    system = maker(sheet)
    declared = parameters(system.settings) if system else {}
    gained = {n: as_cells([p.default]) for n, p in declared.items() if n not in sheet.cells}
    filled = {name: cell.new_from_index(0, len(sheet)) for name, cell in gained.items()}
    return replace(sheet, cells={**sheet.cells, **filled})


def _refuse_footer(sheet: Sheet) -> None:
    """Whether the last row is a run, or a note or totals, is for the user to say."""
    if sheet.delimiter is None or len(sheet.columns) < 2 or len(sheet) < 2:
        return
    last = sheet.row(-1)
    if not any(last[1:]) and re.search(r"[^\W\d_]{2}.* ", last[0]):
        raise sheet.error(
            -1,
            f"{last[0][:40]!r} may be a note below the table. Remove any such lines or, if this is"
            " a run, write NA in one of its empty cells",
        )
    column, cell = next((p for p in zip(sheet.columns, last, strict=True) if p[1]), ("", ""))
    if _TOTAL.fullmatch(cell) and sheet.texts(column).count(cell) == 1:
        raise sheet.error(
            -1, f"{cell!r} may head a row of totals. Remove the row or, if it is a run, move it up"
        )
