"""What a sweep needs to know about the model that it runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress
from lexcli.core.settings import Parameter, Settings, parameters
from lexcli.runs.presets import Preset
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.charts.view import View

Columns = dict[str, NDArray[Any]]
"""Runs to make: an array for each setting and for `seed`."""

Values = Mapping[str, Sequence[Any]]
"""The values that each setting takes in a sweep."""

Detail = Literal["run", "lexicon", "trace"]
"""A row for each run, for each `word` from 0 to `size` − 1, or for each of its `trace_times`."""

UNFINISHED, DIVERGED = "training", "diverged"
"""In a `status` column: a trace's rows before the last, and a run that ended early."""


@dataclass(frozen=True)
class RunFile:
    """A file that each run can leave, such as its agents."""

    column: str
    suffix: str
    content: Callable[[Any], bytes]
    """Of a run that did not diverge."""


@dataclass(frozen=True)
class Measured:
    """What a batch of runs gave. The runner puts each run's settings and seed before it."""

    columns: Mapping[str, Sequence[Any] | NDArray[Any]]
    rows_per_run: Sequence[int] | None = None
    """Where a run gives more than one row."""
    whole_runs: Sequence[Any] = ()
    """The run objects, where the system is `watched`."""
    files: Mapping[str, Sequence[bytes | None]] = field(default_factory=dict)
    """Each run's content for each kind of file that is `kept`. The caller's machine writes them."""


@dataclass(frozen=True)
class System(ABC):
    """A kind of run, with the choice of what to record. It is pickled to reach other processes."""

    name: ClassVar[str]
    settings: ClassVar[type[Settings]]
    presets: ClassVar[Mapping[str, Preset]] = {}
    trace_column: ClassVar[str]
    """The column that counts time in a trace."""
    optional_columns: ClassVar[tuple[str, ...]] = ("word",)
    """Measures that an option brings. A file that has one is no place for runs that lack it."""
    table_settings: ClassVar[tuple[str, ...]] = ()
    """Those that name a table, so that `configured` needs the keywords for reading one."""
    files: ClassVar[Mapping[str, RunFile]] = {}
    """By the name of the option that asks for each."""

    detail: Detail = "run"
    kept: tuple[str, ...] = ()
    """Those of `files` that are asked for."""
    watched: bool = field(default=False, compare=False)
    """Whether to hand back whole run objects, to chart a lone run. The rows do not change."""
    cores: int = field(default=1, compare=False)
    """Those that one run may use, where there are more cores than runs. No row depends on it."""

    @classmethod
    def configured(cls, given: dict[str, Any]) -> Self:
        """Take the model's own options out of a call's keywords, and leave only settings there."""
        return cls()

    def for_columns(self, names: Iterable[str]) -> Self:
        """With any further `parameters` that a table of runs to make has columns for."""
        return self

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        """The settings, in column order. A model can add `Keyword`s that its user has named."""
        return parameters(self.settings)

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

    @abstractmethod
    def trace_times(self, settings: Any) -> Sequence[int]:
        """The `trace_column` of each row of a whole trace, rising."""

    def view(self, run: Any) -> "View":
        """What a person sees of a lone run."""
        shown: View = run.view()
        return shown

    def check(self, values: Values) -> None:  # noqa: B027
        """Refuse now what would fail on this machine's workers, such as a missing extra."""

    def defining_files(self, values: Values) -> Iterable[str | Path]:
        """The user's files whose content shapes these runs. Open them by `core.sources.locate`."""
        return ()

    @property
    def defining_digests(self) -> Mapping[str, str]:
        """A digest of each thing that shapes runs and is neither setting nor file: a class, say."""
        return {}

    def needs_processes(self, values: Values) -> bool:
        """Whether runs with these values of each setting hold the GIL or share global state."""
        return False

    @property
    def order_column(self) -> str | None:
        """The column that tells a run's rows apart."""
        return {"run": None, "lexicon": "word", "trace": self.trace_column}[self.detail]

    def last_rows(self, rows: Table) -> Table:
        """Those of `rows` that are their run's last, which carry its final measures.

        `rows` can start and end in mid-run. A trace with no `status` needs its own rule.
        """
        if self.detail == "run":
            return rows
        if self.detail == "trace":
            last = np.array(rows.columns["status"], object) != UNFINISHED
        else:
            last = np.array(rows.columns["word"], float) + 1 == np.array(rows.columns["size"])
        return rows.take(np.flatnonzero(last).tolist())

    def each_run(self, runs: Columns) -> Iterator[tuple[Any, int]]:
        """The settings object and the seed of each run."""
        for row in Table.from_arrays(runs):
            seed = row.pop("seed")
            yield self.settings.of(row), seed
