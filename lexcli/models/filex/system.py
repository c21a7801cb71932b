"""FiLex as a system that sweeps can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.progress import Progress
from lexcli.models.filex.settings import FILEX_PRESETS, FilexSettings
from lexcli.runs.system import Columns, Measured, System
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.charts.view import View

_SECONDS_PER_ROW = 2e-6
_ROWS_PER_TRACE = 200


@dataclass(frozen=True)
class Filex(System):
    name = "filex"
    settings = FilexSettings
    presets = FILEX_PRESETS
    trace_column = "iteration"
    optional_columns = ("word", "iteration", "diversity")

    exact: bool = False
    """Whether to record 1 − Σp² and its closed-form expectation."""

    @classmethod
    def configured(cls, given: dict[str, Any]) -> Self:
        return cls(exact=bool(given.pop("exact", False)))

    @property
    def measures(self) -> Mapping[str, type]:
        details: dict[str, dict[str, type]] = {
            "run": {},
            "lexicon": {"word": int, "probability": float},
            "trace": {"iteration": int},
        }
        exact = {"diversity": float, "expected_diversity": float} if self.exact else {}
        return {"entropy": float, **details[self.detail], **exact}

    def estimate_seconds(self, runs: Columns) -> Floats:
        draws, size = runs["beta"] * runs["iterations"].astype(float), runs["size"]
        by_blocks = 1.2e-7 * np.minimum(np.sqrt(draws * size), 0.4 * runs["iterations"] * size)
        rows: Any = {"run": 1, "lexicon": size, "trace": _ROWS_PER_TRACE}[self.detail]
        seconds: Floats = np.minimum(2e-9 * draws, by_blocks) + 4e-9 * size
        seconds += _SECONDS_PER_ROW * rows
        return seconds

    def measure(self, runs: Columns, progress: Progress) -> Measured:
        from lexcli.models.filex.filex import FilexRun
        from lexcli.models.filex.simulation import Runs, follow, simulate

        batch, rows_per_run, whole_runs = Runs.of(**runs), None, []
        columns: dict[str, Any] = {}
        if self.detail != "trace" or self.watched:
            lexicons = self.detail == "lexicon" or self.watched
            outcomes = simulate(batch, lexicons=lexicons, progress=progress)
            columns = {"entropy": outcomes.entropy, "diversity": outcomes.diversity}
        if self.watched:
            whole_runs = [FilexRun.of(*next(self.each_run(runs)), outcomes)]
        if self.detail == "trace":
            traces = [follow(*run, progress=progress) for run in self.each_run(runs)]
            rows_per_run = [len(stops) for stops, _ in traces]
            columns["iteration"] = np.concatenate([stops for stops, _ in traces])
            for name in ("entropy", "diversity"):
                columns[name] = np.concatenate([getattr(outcomes, name) for _, outcomes in traces])
            batch = Runs._make(column.repeat(rows_per_run) for column in batch)
            batch = batch._replace(iterations=columns["iteration"])
        if self.exact:
            columns["expected_diversity"] = batch.expected_diversity()
        if self.detail == "lexicon":
            rows_per_run = batch.size.tolist()
            columns = {name: cells.repeat(batch.size) for name, cells in columns.items()}
            columns["word"] = np.concatenate([np.arange(size) for size in rows_per_run])
            columns["probability"] = outcomes.probabilities
        return Measured(columns, rows_per_run, whole_runs)

    def trace_times(self, settings: FilexSettings) -> Sequence[int]:
        from lexcli.models.filex.schedule import checkpoints

        times: list[int] = checkpoints(settings.iterations).tolist()
        return times

    def view(self, run: Any) -> "View":
        return run.view(detail=self.detail, exact=self.exact)  # type: ignore[no-any-return]

    def last_rows(self, rows: Table) -> Table:
        if self.detail != "trace":
            return super().last_rows(rows)
        last = np.equal(rows.columns["iteration"], rows.columns["iterations"])
        return rows.take(np.flatnonzero(last).tolist())
