"""The Sweep screen's fields: which apply, and which follow a change of another."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lexcli.core.outputs import RECORD_SUFFIX
from lexcli.core.settings import parameters
from lexcli.tui.sweep.request import (
    ENDS,
    TRAINING,
    FileSettings,
    SweepSettings,
    end_of_range,
    suggested_values,
)
from lexcli.tui.widgets.fields import Field, NumberField, field_for, fields_of
from lexcli.tui.widgets.form import REST, Form

FOR_FILES = tuple(parameters(FileSettings))
ORDER = (
    *(*FOR_FILES, "sweep", *ENDS, "points", "runs", "game", "second", "values", "runs_dir"),
    *("overwrite", "steps", "seed", REST),
)


def sweep_fields(game: str) -> Iterator[Field]:
    yield from fields_of(FileSettings, SweepSettings)
    yield from (NumberField(*end_of_range(SweepSettings.sweep, end)) for end in ENDS)
    yield from (field_for(p, game if name == "game" else None) for name, p in TRAINING.items())


def unused_by_sweep(values: Mapping[str, Any]) -> set[str]:
    unused = {
        "values": values["second"] is None,
        "overwrite": values["runs_dir"] is None,
        "keep_failed": values["game"] != "nav" or values["sweep"] == "temperature",
    }
    varied = {values["sweep"], values["second"]} - {None}
    return {*FOR_FILES, *varied, *filter(unused.get, unused)}


def follow_change(form: Form, field: Field) -> None:
    name = field.parameter.name
    if name == "sweep":
        for end in ENDS:
            form[end].parameter, value = end_of_range(field.value, end)
            form[end].put(value)
    elif name == "second":
        form["values"].put(field.value and suggested_values(field.value))
    elif name == "runs_dir" and field.value:
        with suppress(OSError, RuntimeError, ValueError):  # The sweep will say what is wrong.
            if any(Path(field.value).expanduser().glob(f"*{RECORD_SUFFIX}")):
                form["seed"].put(None)  # It then takes that of the stored runs.
