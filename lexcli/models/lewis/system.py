"""The Lewis game as a system that sweeps can run."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import refuse_unused, require_extra
from lexcli.core.progress import Progress
from lexcli.core.settings import parameters
from lexcli.core.sources import locate
from lexcli.core.wording import mention
from lexcli.models.lewis.objects import Objects, every_object, read_objects
from lexcli.models.lewis.settings import LEWIS_PRESETS, MEASURES, LewisSettings
from lexcli.runs.system import Columns, Values
from lexcli.runs.trainer import SNAPSHOTS, Trainer, moments
from lexcli.tables.settings import TableSettings

if TYPE_CHECKING:
    from lexcli.models.lewis.run import LewisRun

_UNNAMED = "-"  # The `objects` of a table from standard input or from Python.


def curve_points(settings: LewisSettings, objects: Objects, most: int = SNAPSHOTS) -> int:
    """Snapshots for curves that are only looked at: fewer where they would rival the training."""
    affordable = settings.updates * settings.batch_size // (20 * len(objects))
    return most if len(objects) <= 1000 else min(most, affordable)


def _names_files(objects: object) -> bool:
    names = objects if isinstance(objects, list | tuple) else [objects]
    return all(isinstance(name, str | os.PathLike) and name != _UNNAMED for name in names)


@dataclass(frozen=True)
class Lewis(Trainer):
    name = "lewis"
    settings = LewisSettings
    presets = LEWIS_PRESETS
    trace_column = "updates_taken"
    table_settings = ("objects",)
    reports = MEASURES

    reading: TableSettings = field(default_factory=TableSettings)
    table: Objects | None = None
    """Objects that came from no file."""

    @classmethod
    def configured(cls, given: dict[str, Any]) -> Self:
        reading = TableSettings.of({name: given.get(name) for name in parameters(TableSettings)})
        if (objects := given.get("objects")) is not None:
            unused = {name: given.get(name) for name in ("attributes", "values")}
            refuse_unused(f"cannot be set along with {mention('objects')}", **unused)
        if objects is None or _names_files(objects):
            return cls(reading=reading)
        given["objects"] = _UNNAMED
        return cls(table=read_objects(objects, reading))

    def objects(self, settings: LewisSettings) -> Objects:
        if settings.objects is None:
            return every_object(settings)
        return self.table or read_objects(locate(settings.objects), self.reading)

    def estimate_seconds(self, runs: Columns) -> Floats:
        rows = runs["updates"] * (runs["batch_size"] + 8.0) * (2 * runs["length"] + 1)
        seconds = 5e-11 * rows * (runs["hidden"] + 16.0) ** 2 + 0.01
        estimate: Floats = np.where(runs["engine"] == "torch", 15, 1) * seconds
        return estimate

    def needs_processes(self, values: Values) -> bool:
        return "torch" in values["engine"]

    def check(self, values: Values) -> None:
        if "torch" in values["engine"]:
            require_extra("torch", "torch", "the torch engine")
        for name in set(values["objects"]) - {None}:
            objects = self.objects(LewisSettings(objects=name))
            LewisSettings(objects=name, held_out=max(values["held_out"])).count_held_out(
                len(objects)
            )
            for law in set(values["frequencies"]):
                objects.frequencies(LewisSettings(frequencies=law))

    def defining_files(self, values: Values) -> Iterable[str]:
        return [] if self.table else [name for name in set(values["objects"]) if name is not None]

    @property
    def defining_digests(self) -> Mapping[str, str]:
        return {"the table of objects": self.table.digest} if self.table else {}

    def trace_times(self, settings: LewisSettings) -> Sequence[int]:
        return moments(settings.updates, SNAPSHOTS)

    def train(self, settings: LewisSettings, seed: int, progress: Progress) -> "LewisRun":
        from lexcli.models.lewis.run import run_lewis

        objects = self.objects(settings)
        looked_at = curve_points(settings, objects) if self.watched else 0
        snapshots = SNAPSHOTS if self.detail == "trace" else looked_at
        return run_lewis(settings, objects, seed, progress, snapshots=snapshots, cores=self.cores)

    def load(self, path: Path, changes: Mapping[str, Any], progress: Progress) -> "LewisRun":
        from lexcli.models.lewis.run import replay
        from lexcli.models.lewis.storage import read_agents

        return replay(*read_agents(path), progress)
