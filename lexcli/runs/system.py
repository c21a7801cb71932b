"""What a sweep needs to know about the thing that it runs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats
from lexcli.core.errors import InputError
from lexcli.core.progress import Progress
from lexcli.core.settings import Settings
from lexcli.runs.presets import Preset
from lexcli.tables.table import Table

Columns = dict[str, NDArray[Any]]
"""Runs to make: an array for each setting and for `seed`."""

Detail = Literal["run", "lexicon", "trace"]


def choose_detail(lexicon: bool, trace: bool) -> Detail:
    if lexicon and trace:
        raise InputError("a lexicon and a trace have different rows; ask for one at a time")
    return "lexicon" if lexicon else "trace" if trace else "run"


@dataclass(frozen=True)
class Measured:
    """What a batch of runs gave. The runner puts each run's settings and seed before it."""

    columns: Mapping[str, Sequence[Any] | NDArray[Any]]
    rows_per_run: Sequence[int] | None = None
    """Where a run gives more than one row."""
    whole_runs: Sequence[Any] = ()
    """The run objects, where the system is `watched`."""


@dataclass(frozen=True)
class System(ABC):
    """A kind of run, with the choice of what to record. It is pickled to reach other processes."""

    name: ClassVar[str]
    settings: ClassVar[type[Settings]]
    presets: ClassVar[Mapping[str, Preset]]
    trace_column: ClassVar[str]
    """The column that counts time in a trace."""

    detail: Detail = "run"
    watched: bool = field(default=False, compare=False)
    """Whether to hand back whole run objects, to chart a lone run. The rows do not change."""

    @property
    @abstractmethod
    def measures(self) -> Mapping[str, type]:
        """The columns that `measure` gives, in order, with the type of their cells."""

    @abstractmethod
    def measure(self, runs: Columns, progress: Progress) -> Measured:
        """Make the runs, calling `progress` several times a second. It runs on a worker."""

    @abstractmethod
    def estimate_seconds(self, runs: Columns) -> Floats:
        """A rough cost for each run. Cheap runs travel in batches."""

    def needs_processes(self, values: Mapping[str, Sequence[Any]]) -> bool:
        """Whether runs with these values of each setting hold the GIL or share global state."""
        return False

    def last_rows(self, rows: Table) -> Table:
        """Those of `rows` that are their run's last, which carry its final measures.

        A system with a trace overrides this for it. `rows` can start and end in mid-run.
        """
        if self.detail == "run":
            return rows
        last = np.array(rows.columns["word"], float) + 1 == np.array(rows.columns["size"])
        return rows.take(np.flatnonzero(last).tolist())

    def each_run(self, runs: Columns) -> Iterator[tuple[Any, int]]:
        """The settings object and the seed of each run."""
        for row in Table({name: cells.tolist() for name, cells in runs.items()}):
            seed = row.pop("seed")
            yield self.settings.of(row), seed
