"""From a command's options, or a call's keywords, to what is to be run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lexcli.core.calls import take_settings
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.files import PathLike, refuse_piped_twice
from lexcli.core.seeds import SEED
from lexcli.core.settings import Parameter
from lexcli.core.wording import mention
from lexcli.runs.plan import Plan, plan_sweep
from lexcli.runs.system import System
from lexcli.tables.settings import TableSettings
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.tables.reading import TableSource
    from lexcli.tables.sheet import Sheet

MOST_TABULATED = 100_000
_REMARKS = (  # The columns that an option or a prediction adds.
    *("word", "probability", "probability_argmax", "iteration", "diversity", "expected_diversity"),
    *("outside", "solved"),
)


@dataclass(frozen=True)
class Request:
    system: System
    settings: Mapping[str, Any]
    files: Mapping[str, PathLike | None]
    reading: TableSettings

    @classmethod
    def of(cls, model: type[System], keywords: Mapping[str, Any]) -> "Request":
        """Sort a model's options from its settings."""
        given = {name: value for name, value in keywords.items() if value is not None}
        lexicon, trace = given.pop("lexicon", False), given.pop("trace", False)
        if lexicon and trace:
            raise InputError("a lexicon and a trace have different rows; ask for one at a time")
        system = model.configured(given)
        system = replace(system, detail="lexicon" if lexicon else "trace" if trace else "run")
        files = {name: given.pop(name, None) for name in model.files}
        reading = take_settings(TableSettings, given)
        return cls(system, {n: v for n, v in given.items() if v is not False}, files, reading)

    def plan(
        self, preset: str | None, at: "TableSource | None", runs: object, seed: object
    ) -> Plan:
        presets = self.system.presets
        found = presets.get((preset or "").replace("_", "-"))
        if preset is not None and found is None:
            raise SettingError("preset", f"must be one of {', '.join(presets)}, not {preset!r}")
        if at is None and self.settings.keys().isdisjoint(self.system.table_settings):
            tables = " or ".join(map(mention, ("at", *self.system.table_settings)))
            refuse_unused(f"is for the table of {tables}", **self.reading.columns())
        system, points = self.system, None
        if at is not None:
            from lexcli.tables.reading import read_sheet

            refuse_piped_twice([at, *map(self.settings.get, system.table_settings)])
            sheet = read_sheet(at, self.reading)
            system = system.for_columns(sheet.columns)
            results = [*system.measures, *(file.column for file in system.files.values())]
            points = points_in(sheet, {**system.parameters, "seed": SEED}, results)
        return plan_sweep(system, self.settings, preset=found, at=points, runs=runs, seed=seed)


def points_in(sheet: "Sheet", declared: Mapping[str, Parameter], results: Collection[str]) -> Table:
    """The checked settings in the table of `at`, with None for an empty cell.

    `results` and their intervals are passed over. Any other column may be a misspelt setting.
    """
    if len(sheet) > MOST_TABULATED:
        raise SettingError("at", f"takes at most {MOST_TABULATED:,} rows; split {sheet.name} up")
    for row, solved in enumerate(sheet.texts("solved") if "solved" in sheet.columns else ()):
        if str(solved).lower() == "false":
            raise sheet.error(row, "no setting gives this row's target; remove it")
    known = f"The settings are {', '.join(declared)}"
    intervals = (f"{name}_{end}" for name in (*declared, *results) for end in ("low", "high"))
    passed_over = {*results, *_REMARKS, *intervals}
    columns: dict[str, list[Any]] = {}
    for name in sheet.columns:
        if name not in declared:
            # Alone, a trace's `iteration` is a slip for `iterations`.
            if name in passed_over and f"{name}s" not in declared.keys() - set(sheet.columns):
                continue
            raise SettingError(
                "at", f"{sheet.name} has a column {name}; remove or rename it. {known}"
            )
        parameter, columns[name] = declared[name], []
        numeric = parameter.type in (int, float) and sheet.is_numeric(name)
        for row, cell in enumerate(sheet.numbers(name).tolist() if numeric else sheet.values(name)):
            try:
                empty = cell is None or cell != cell
                columns[name].append(None if empty else parameter.check(cell))
            except SettingError as error:
                raise sheet.error(row, f"{name} {error.problem}") from None
    if not columns:
        raise SettingError("at", f"no column of {sheet.name} is a setting. {known}")
    points = Table(columns)
    seen: set[tuple[Any, ...]] = set()
    for row, point in enumerate(points if "seed" in columns else ()):
        if point["seed"] is None or tuple(point.values()) in seen:
            raise sheet.error(row, "each row needs a seed of its own, or else remove that column")
        seen.add(tuple(point.values()))
    return points
