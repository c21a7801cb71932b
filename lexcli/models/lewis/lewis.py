"""The call for one run of the Lewis game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from lexcli.core.calls import public
from lexcli.core.errors import SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.settings import parameters
from lexcli.core.wording import mention
from lexcli.core.workers import resolve_jobs
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.system import Lewis, curve_points
from lexcli.runs.lone_run import SNAPSHOT_COUNT, load_run, prepare_run
from lexcli.tables.settings import TableSettings

if TYPE_CHECKING:
    from lexcli.models.lewis.language import Language
    from lexcli.models.lewis.run import LewisRun


@public(LewisSettings, TableSettings)
def lewis(
    *,
    seed: int | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    meanings: PathLike | None = None,
    load: PathLike | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    model: type | None = None,
    snapshots: int | None = None,
    watch: Callable[["Language"], None] | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> "LewisRun":
    """Train one pair of agents to speak in sentences: `lewis(length=4, seed=1).topsim`.

    The settings are those of `LewisSettings`; `objects` can also be a DataFrame or other table.
    `save`, `messages` and `meanings` name files to write, and `load` evaluates saved agents and
    trains none. `model` is your own version of `lexcli.models.lewis.pytorch.model.Game`. Up to
    `snapshots` earlier moments are evaluated too, and each is passed to `watch`; that does not
    change the result.
    """
    from lexcli.models.lewis.run import run_lewis

    files, cores = {"save": save, "messages": messages, "meanings": meanings}, resolve_jobs(jobs)
    if load is not None:
        given = settings | {"seed": seed, "model": model, "snapshots": snapshots, "watch": watch}
        loaded: LewisRun = load_run(Lewis(), load, given, files, overwrite, progress)
        return loaded
    system = Lewis.configured(settings)
    reading = {name: settings.pop(name, None) for name in parameters(TableSettings)}
    if settings.get("objects") is None:
        refuse_unused(f"is for the table of {mention('objects')}", **reading)
    if model is not None:
        refuse_unused("is for the built-in model; keep the run's `weights` yourself", save=save)
        if settings.setdefault("engine", "torch") != "torch":
            raise SettingError("engine", "must be torch for your own model")
    checked, seed = LewisSettings.of(settings), resolve_seed(seed)
    objects, count = system.objects(checked), SNAPSHOT_COUNT.check(snapshots)
    count = curve_points(checked, objects) if count is None else count
    keep = prepare_run(system, checked, files, overwrite)
    run = run_lewis(
        checked, objects, seed, progress, snapshots=count, watch=watch, cores=cores, model=model
    )
    return keep(run)
