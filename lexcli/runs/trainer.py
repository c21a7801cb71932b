"""A model whose runs train agents one pair at a time, which can be saved and evaluated again."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar, Protocol

from lexcli.core.progress import Progress, part_of
from lexcli.core.settings import Settings
from lexcli.runs.system import Columns, Measured, System
from lexcli.tables.table import Row, Table


class Run(Protocol):
    @property
    def settings(self) -> Settings: ...
    @property
    def seed(self) -> int: ...
    @property
    def diverged(self) -> bool: ...


@dataclass(frozen=True)
class Trainer(System):
    """Its measures include `status`."""

    for_loading: ClassVar[tuple[str, ...]] = ()
    """The settings that can be given when saved agents are evaluated."""

    @abstractmethod
    def train(self, settings: Any, seed: int, progress: Progress) -> Run:
        """Make one run, with what `detail` and `watched` call for."""

    @abstractmethod
    def load(self, path: Path, changes: Mapping[str, Any], progress: Progress) -> Run:
        """Evaluate saved agents, with these of the settings `for_loading`."""

    @abstractmethod
    def rows(self, run: Any) -> Iterable[Row]:
        """A run's `measures`, in this `detail`."""

    def contents(self, run: Run) -> dict[str, bytes | None]:
        """The files that are `kept`. A run that diverged has none."""
        return {name: None if run.diverged else self.files[name].content(run) for name in self.kept}

    def measure(self, runs: Columns, progress: Progress) -> Measured:
        rows, contents, whole_runs = [], [], []
        for place, (settings, seed) in enumerate(self.each_run(runs)):
            run = self.train(settings, seed, part_of(progress, place, len(runs["seed"])))
            rows.append(list(self.rows(run)))
            contents.append(self.contents(run))
            if self.watched:
                whole_runs.append(run)
        columns = Table.from_rows(chain.from_iterable(rows)).columns
        return Measured(columns, [*map(len, rows)], whole_runs, Table.from_rows(contents).columns)
