"""The public `compare`: a published study, or any files of results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexcli.core.calls import public
from lexcli.core.errors import refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.names import Names, as_labels, listed
from lexcli.core.progress import Progress, unwatched
from lexcli.core.workers import map_threads, resolve_jobs
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.train.settings import TrainSettings
from lexcli.runs.trend import note_failed
from lexcli.studies.compare.comparison import Comparison, pair_up
from lexcli.studies.compare.study_runs import plan_study, run_study
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.tables.reading import TableSource


@public(LewisSettings, TrainSettings, sweeps=True)
def compare(
    *files: "TableSource",
    study: str | None = None,
    only: Names = None,
    full: bool = False,
    x: Names = None,
    y: str | None = None,
    by: Names = None,
    keep_failed: bool = False,
    label: Names = None,
    env_arg: Mapping[str, object] | Sequence[str] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    runs: int | str | None = None,
    seed: int | str | None = None,
    jobs: int | str | None = None,
    cluster: str | None = None,
    runs_dir: PathLike | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
    progress: Progress = unwatched,
    **settings: object,
) -> Comparison:
    """Kendall's τ for FiLex and for trained agents, as `lexcli compare` gives it; see `.rows`.

    With files, Tables or DataFrames, it finds the trends in them. Without, it runs `study`.
    The other keywords are the command's options, among them the settings of the study's model.
    """
    settings["env_arg"] = env_arg
    reading = {"encoding": encoding, "delimiter": delimiter, "decimal": decimal}
    if files:
        from lexcli.studies.compare.result_reading import find_trends
        from lexcli.studies.results.reading import read_results

        unused = {"study": study, "only": only, "full": full, "runs": runs, "seed": seed}
        unused |= {"cluster": cluster, "runs_dir": runs_dir, "dry_run": dry_run}  # type: ignore[dict-item]
        refuse_unused("is for running a study, not for reading files", **unused, **settings)
        results = read_results(files, as_labels(label), reading, progress)
        entries = find_trends(
            results, x=listed(x), y=y, by=listed(by), keep_failed=keep_failed, labelled=bool(label)
        )
        map_threads(lambda entry, _: entry.trend.correlation, entries, resolve_jobs(jobs), progress)
        note_failed(entry.trend for entry in entries)
        return pair_up(entries)
    refuse_unused("is for files of results; name one, or - for a pipe", x=x, by=by, label=label)
    planned = plan_study(
        study or "paper",
        settings | reading,
        only=listed(only),
        full=full,
        y=y,
        keep_failed=keep_failed,
        runs=runs,
        seed=seed,
    )
    if dry_run:
        return Comparison([], f"{len(planned):,} planned runs", planned=Table.join(planned.rows()))
    folder = None if runs_dir is None else Path(runs_dir)
    comparison = run_study(
        planned, runs_dir=folder, overwrite=overwrite, jobs=jobs, cluster=cluster, progress=progress
    )
    note_failed(entry.trend for entry in comparison.entries)
    return comparison
