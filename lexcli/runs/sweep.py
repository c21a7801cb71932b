"""The one call that runs and stores a sweep, for every model and every face."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lexcli.core.files import PathLike
from lexcli.core.outputs import Occupied, Outputs, locked
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.sources import Sources
from lexcli.core.wording import mention
from lexcli.runs.identity import OtherExperiment
from lexcli.runs.plan import Plan
from lexcli.runs.record import record_path
from lexcli.runs.result_file import ResultFile, holds_runs
from lexcli.runs.run_files import RunFiles
from lexcli.runs.runner import Finished, run_plan
from lexcli.tables.table import Table


@dataclass(frozen=True)
class Store:
    """The CSV file that keeps a sweep's rows."""

    path: Path
    setting: str = "output"
    """The one that names it or its folder."""
    spare: bool = False
    """Whether `overwrite` leaves it alone if it holds the same experiment."""

    @classmethod
    def in_folder(cls, folder: PathLike, name: str, spare: bool = True) -> "Store":
        return cls(Path(folder).expanduser() / name, "runs_dir", spare)


@dataclass
class Sweep:
    """A plan that is checked and ready to run. Its seed is that of any runs already stored."""

    plan: Plan
    results: ResultFile | None
    files: RunFiles
    jobs: object
    cluster: str | None
    whole_runs: list[Any] = field(default_factory=list)
    """The run objects made so far, if the system is `watched`."""

    def rows(
        self,
        progress: Progress = unwatched,
        *,
        watch: Callable[[Table], None] | None = None,
        read_back: bool = True,
    ) -> Iterator[Table]:
        """Make the runs that are missing, and give all the plan's rows in order.

        `watch` gets the rows of new runs as they finish. Stored rows come only once all runs are
        made, and without `read_back` not at all.
        """
        results = self.results
        with closing(self._make(progress)) as made:
            if results is None:
                for rows in (rows for batch in made for rows in batch.tables()):
                    if watch is not None:
                        watch(rows)
                    yield rows
                return
            with closing(results.keep(made)) as kept:
                for batch in kept:
                    if watch is not None:
                        watch(Table.join(batch.tables()))
        if read_back:
            yield from results.tables()

    def stored_rows(self) -> Iterator[Table]:
        """Those of the runs that need not be made. Ask before `rows`."""
        if self.results is not None and self.results.stored_runs:
            yield from self.results.stored_rows()

    def _make(self, progress: Progress) -> Generator[Finished, None, None]:
        """A run's files are written before its rows, so that no row names a missing file."""
        batches = run_plan(
            self.plan,
            jobs=self.jobs,
            cluster=self.cluster,
            progress=progress,
            skip=self.results.layout.whole.copy() if self.results else None,
            in_order=self.results is None,
        )
        with closing(batches):
            for batch in batches:
                self.whole_runs += batch.measured.whole_runs
                names = []
                if self.files.destinations:
                    runs = Table.from_arrays(batch.runs)
                    contents = Table({n: [*cells] for n, cells in batch.measured.files.items()})
                    names = list(map(self.files.write, runs, contents))
                yield replace(batch, files=Table.from_rows(names).columns)

    def lone_run(self, progress: Progress = unwatched) -> Any:
        """The whole run of a plan of one. A stored row is not enough, so it may be made again."""
        if not self.whole_runs:
            plan = replace(self.plan, system=replace(self.plan.system, watched=True, kept=()))
            for batch in run_plan(plan, jobs=self.jobs, cluster=self.cluster, progress=progress):
                self.whole_runs += batch.measured.whole_runs
        return self.whole_runs[0]


@contextmanager
def open_sweep(
    plan: Plan,
    store: Store | None = None,
    *,
    files: Mapping[str, PathLike | None] | None = None,
    outputs: Outputs | None = None,
    jobs: object = None,
    cluster: str | None = None,
) -> Iterator[Sweep]:
    """Make every check that can be made before the work, and hold the store's lock.

    `files` say where each run's agents and the like go. `outputs` knows the caller's other files.
    """
    outputs = outputs or Outputs()
    if cluster is None:
        plan.system.check(plan.values)
    if defining := list(plan.system.defining_files(plan.values)):
        outputs.protect(defining)
        plan = replace(plan, sources=Sources.read(defining))
    run_files = RunFiles.of(plan.system, files or {}, len(plan) > 1, plan.digests)
    plan = replace(plan, system=run_files.system)
    with ExitStack() as stack:
        results = None
        if store is not None:
            stack.enter_context(locked(_claim(store, outputs)))
            results = _open_results(store, plan, run_files, outputs.overwrite)
        with sparing(store):
            run_files.claim(outputs, results.layout.own_files if results else ())
        yield Sweep(results.plan if results else plan, results, run_files, jobs, cluster)


@contextmanager
def sparing(store: Store | None) -> Iterator[None]:
    """Do not advise `overwrite` for another file if it would cost the stored runs too."""
    try:
        yield
    except Occupied as error:
        if store is None or store.spare or not holds_runs(store.path):
            raise
        raise Occupied(
            error.name,
            f"{error.path} exists; delete it, or choose another name. {mention('overwrite', True)}"
            f" would also discard the runs in {store.path}",
        ) from None


def _claim(store: Store, outputs: Outputs) -> Path:
    if store.setting == "runs_dir":
        outputs.claim_folder(store.setting, store.path.parent).mkdir(parents=True, exist_ok=True)
    outputs.claim(store.setting, store.path, suffixes=[".csv"], replaceable=Path.exists)
    outputs.claim(store.setting, record_path(store.path), replaceable=Path.exists)
    return store.path


def _open_results(store: Store, plan: Plan, files: RunFiles, overwrite: bool) -> ResultFile:
    try:
        results = ResultFile(store.path, plan, files.by_column, overwrite and not store.spare)
    except OtherExperiment:
        if not overwrite:
            raise
        return ResultFile(store.path, plan, files.by_column, afresh=True)
    if results.record is not None and results.record.format == 1 and plan.sources:
        if overwrite:
            return ResultFile(store.path, plan, files.by_column, afresh=True)
        notes.warning(
            "%s is from lexcli 0.1.0, which kept no digest of %s: it is taken to be unchanged.",
            *(store.path, next(iter(plan.sources.contents))),
        )
    return results


def note_stored(sweeps: Sequence[Sweep]) -> None:
    """Say how many runs need not be made, of one sweep or of several in one folder."""
    files = [sweep.results for sweep in sweeps if sweep.results]
    if stored := sum(file.stored_runs for file in files):
        planned = sum(len(sweep.plan) for sweep in sweeps)
        place = files[0].path if len(files) == 1 else files[0].path.parent
        notes.info("%s of the %s runs are already in %s.", f"{stored:,}", f"{planned:,}", place)
