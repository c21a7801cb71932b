"""The public `compare`: a published study, or any files of results."""

from collections.abc import Iterable
from pathlib import Path

from lexcli.core.errors import refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, unwatched
from lexcli.studies.compare.comparison import Comparison, pair_up
from lexcli.studies.compare.result_reading import read_trends
from lexcli.studies.compare.study_runs import plan_study, run_study

Names = str | Iterable[str] | None


def listed(names: Names) -> list[str]:
    """Names given one by one, or with commas between them."""
    parts = [names] if isinstance(names, str) else names or ()
    return [name.strip() for part in parts for name in part.split(",") if name.strip()]


def compare(
    *files: PathLike,
    study: str | None = None,
    only: Names = None,
    full: bool = False,
    x: Names = None,
    y: str | None = None,
    by: Names = None,
    keep_failed: bool = False,
    encoding: str | None = None,
    runs: int | str | None = None,
    seed: int | str | None = None,
    jobs: int | str | None = None,
    cluster: str | None = None,
    runs_dir: PathLike | None = None,
    overwrite: bool = False,
    progress: Progress = unwatched,
    **settings: object,
) -> Comparison:
    """Kendall's τ for FiLex and for trained agents, as `lexcli compare` gives it; see `.rows`.

    With files, it finds the trends in them. Without, it runs `study`: "paper" or "follow-up".
    The other keywords are the command's options, training settings among them.
    """
    if files:
        unused = {"study": study, "only": only, "full": full, "runs": runs, "seed": seed}
        unused |= {"cluster": cluster, "runs_dir": runs_dir}  # type: ignore[dict-item]
        refuse_unused("is for running a study, not for reading files", **unused, **settings)
        found = read_trends(
            files, x=listed(x), y=y, by=listed(by), keep_failed=keep_failed, encoding=encoding
        )
        return pair_up(found)
    refuse_unused(
        "is for files of results; name one, or - for a pipe", x=x, by=by, encoding=encoding
    )
    planned = plan_study(
        study or "paper",
        settings,
        only=listed(only),
        full=full,
        y=y,
        keep_failed=keep_failed,
        runs=runs,
        seed=seed,
    )
    folder = None if runs_dir is None else Path(runs_dir)
    return run_study(
        planned, runs_dir=folder, overwrite=overwrite, jobs=jobs, cluster=cluster, progress=progress
    )
