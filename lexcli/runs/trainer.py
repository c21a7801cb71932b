"""A model whose runs train agents one pair at a time, which can be saved and evaluated again."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from lexcli.charts.model import Plot
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.progress import Progress, part_of
from lexcli.core.settings import Settings
from lexcli.runs.labels import run_heading
from lexcli.runs.system import DIVERGED, UNFINISHED, Columns, Measured, RunFile, System
from lexcli.tables.table import Row, Table
from lexcli.tables.writing import json_lines

SNAPSHOTS = 30
"""The most moments before the end at which a trace evaluates the agents."""


def moments(last: int, snapshots: int) -> list[int]:
    """Up to `snapshots` times from 0, closer together early on, and then the last."""
    return sorted({int(last * (taken / snapshots) ** 2) for taken in range(snapshots)} | {last})


def final(name: str) -> Any:
    """A property of a `Run`: this attribute of its last evaluation."""
    return property(
        lambda run: None if run.diverged else getattr([*run.evaluations.values()][-1], name)
    )


@dataclass(frozen=True, eq=False, repr=False)
class Run(Result):
    """A finished run. If it diverged, its measures are None."""

    reports: ClassVar[Mapping[str, type]]
    """The attributes that are its columns."""

    settings: Settings
    seed: int
    snapshots: Sequence[Any]
    """In order of time. The last is the result, unless the run diverged."""
    diverged: bool

    @property
    @abstractmethod
    def evaluations(self) -> Mapping[int, Any]:
        """What has the measures of each snapshot, by its time."""

    @abstractmethod
    def archive(self) -> bytes:
        """The agents, as the content of a file."""

    @abstractmethod
    def message_lines(self) -> Iterable[Any]:
        """The messages, as the lines of a file."""

    @abstractmethod
    def meanings(self) -> Table:
        """Each message with its meaning, for `lexcli.meaning`."""

    @abstractmethod
    def view(self, list_words: bool = False) -> View: ...

    @property
    def status(self) -> str:
        return DIVERGED if self.diverged else "ok"

    def measures(self) -> Row:
        return {name: getattr(self, name) for name in self.reports}

    def row(self) -> Row:
        """The run as the command reports it."""
        return {**self.settings.columns(), "seed": self.seed, **self.measures()}


def outline(run: Run, title: str, age: str, draw: Callable[[Sequence[Any]], list[Plot]]) -> View:
    """What every run shows, which is all for one that diverged. `draw` makes learning curves."""
    advice = f"Training diverged after {age}; try a lower learning rate."
    return View(
        run_heading(title, run.settings, run.seed),
        draw(run.snapshots) if len(run.snapshots) > 1 else [],
        sentences=[advice] if run.diverged else [],
        summary=Table.from_rows([run.measures()]),
    )


@dataclass(frozen=True)
class Trainer(System):
    reports: ClassVar[Mapping[str, type]]
    """Those of its `Run`s, which include `status`."""
    lexicons: ClassVar[Mapping[str, str]] = {"probability": "lexicon"}
    """Each column of words' shares, and the attribute of a run that fills it."""
    for_loading: ClassVar[tuple[str, ...]] = ()
    """The settings that can be given when saved agents are evaluated."""
    files: ClassVar = {
        "save": RunFile("agents_file", ".npz", lambda run: run.archive()),
        "messages": RunFile("messages_file", ".jsonl", lambda run: json_lines(run.message_lines())),
        "meanings": RunFile("meanings_file", ".jsonl", lambda run: json_lines(run.meanings())),
    }

    @abstractmethod
    def train(self, settings: Any, seed: int, progress: Progress) -> Run:
        """Make one run, with what `detail` and `watched` call for."""

    @abstractmethod
    def load(self, path: Path, changes: Mapping[str, Any], progress: Progress) -> Run:
        """Evaluate saved agents, with these of the settings `for_loading`."""

    @property
    def measures(self) -> Mapping[str, type]:
        shares = {"word": int} | dict.fromkeys(self.lexicons, float)
        return {**self.reports, **(shares if self.detail == "lexicon" else {})}

    def view(self, run: Run) -> View:
        return run.view(list_words=self.detail == "lexicon")

    def rows(self, run: Any) -> Iterable[Row]:
        """A run's `measures`, in this `detail`."""
        last = run.measures()
        if self.detail == "lexicon":
            words = Table({"word": list(range(run.settings.size))})
            for column, name in self.lexicons.items():
                shares = getattr(run, name)
                words.columns[column] = [None] * len(words) if shares is None else shares.tolist()
            return [last | word for word in words]
        earlier = [
            {name: getattr(evaluation, name, None) for name in last}
            | {self.trace_column: time, "status": UNFINISHED}
            for time, evaluation in run.evaluations.items()
            if self.detail == "trace" and time < last[self.trace_column]
        ]
        return [*earlier, last]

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
