"""The Sweep screen's own settings, and the sweep that they describe."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, cast

from lexcli.core.errors import SettingError
from lexcli.core.settings import (
    Choice,
    Number,
    Settings,
    choice,
    integer,
    lookup,
    parameters,
    spell,
    text,
)
from lexcli.models.train.settings import TrainSettings
from lexcli.studies.compare.studies import COUNTERPARTS, STUDIES
from lexcli.tables.settings import TableSettings

ENDS = {"from": "The first value of the sweep.", "to": "The last value of the sweep."}
TRAINING = {
    name: parameter
    for name, parameter in parameters(TrainSettings).items()
    if isinstance(parameter, Number | Choice) and "env" not in name
}
"""The settings of the built-in games."""


@dataclass(frozen=True)
class SweepSettings(Settings):
    sweep: str = choice(
        "learning_rate",
        "The hyperparameter to vary. FiLex varies the setting that stands for it.",
        *COUNTERPARTS,
    )
    points: int = integer(30, "Its values, evenly spaced in the logarithm.", least=2, most=10**5)
    runs: int = integer(
        1, "Repeats of each point, drawn as means with 95% intervals.", least=1, most=10**4
    )
    second: str | None = choice(
        None, "A second setting to vary, with a series for each of its values.", *TRAINING
    )
    values: str | None = text(None, "Those of the second setting, as in 1,2,4 or 1:100:3.")
    runs_dir: str | None = text(
        None, "A folder that keeps the runs as they finish. A sweep carries on from those in it."
    )
    overwrite: str = choice(
        "no", "Whether the next sweep replaces another experiment in the runs dir.", "no", "yes"
    )
    keep_failed: str = choice(
        "no", "Whether Kendall's τ counts agents that ever miss nav's goal.", "no", "yes"
    )


@dataclass(frozen=True)
class _ColumnSettings(Settings):
    view: str | None = choice(
        None,
        "Means with their intervals, or trends with Kendall's τ. By default stored sweeps show "
        "trends, and other files means.",
        "means",
        "trends",
    )
    x: str | None = text(None, "The column along the x axis. By default, one that varies.")
    y: str | None = text(None, "The measure to draw.")
    by: str | None = text(None, "The columns that set series apart, with commas.")


@dataclass(frozen=True)
class FileSettings(TableSettings, _ColumnSettings):
    """How opened results are read and drawn."""


@dataclass(frozen=True)
class Request:
    study: str
    swept: str | None
    """None for all of the study's panels."""
    second: str | None
    given: Mapping[str, Any]
    """Training settings, as the commands take them."""
    runs: int
    seed: int | None
    """None takes that of the stored runs."""
    runs_dir: Path | None
    overwrite: bool
    keep_failed: bool

    @classmethod
    def whole_paper(cls, values: Mapping[str, Any]) -> Self:
        given = {name: values[name] for name in TRAINING if values[name] != TRAINING[name].default}
        folder = values["runs_dir"] and Path(os.path.expanduser(values["runs_dir"]))  # noqa: PTH111
        flags = (values[name] == "yes" for name in ("overwrite", "keep_failed"))
        return cls("paper", None, None, given, values["runs"], values["seed"], folder, *flags)

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        swept, second, request = values["sweep"], values["second"], cls.whole_paper(values)
        study = next(name for name, s in STUDIES.items() if swept in (p.name for p in s.pairs))
        # The follow-up study has other defaults, and the fields must hold.
        given = {} if study == "paper" else {name: values[name] for name in ("game", "steps")}
        given |= request.given
        given[swept] = ":".join(spell(values[name]) for name in (*ENDS, "points"))
        if second == swept:
            raise SettingError("second", "is swept already; choose another")
        if second is not None:
            if values["values"] is None:
                raise SettingError("values", f"needs some, such as {suggested_values(second)}")
            given[second] = values["values"]
        return replace(request, study=study, swept=swept, second=second, given=given)


def end_of_range(swept: str, end: str) -> tuple[Number, Any]:
    """The setting for one end of a hyperparameter's range, and its published value."""
    pair = next(pair for study in STUDIES.values() for pair in study.pairs if pair.name == swept)
    declared = cast(Number, lookup(TrainSettings, swept))
    value = declared.check(pair.agents.values[swept].split(":")[list(ENDS).index(end)])
    positive = declared.least == 0  # The sweep is logarithmic.
    return replace(declared, name=end, symbol="", help=ENDS[end], excludes_least=positive), value


def suggested_values(second: str) -> str:
    """Every choice, or the default between its half and its double."""
    parameter = TRAINING[second]
    if isinstance(parameter, Choice):
        return ",".join(parameter.choices)
    default, values = parameter.default, []
    for value in (default / 2, default, 2 * default) if default else (0, 0.01, 0.1):
        with suppress(SettingError):
            values.append(spell(parameter.check(value)))
    return ",".join(values)
