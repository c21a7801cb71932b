"""The call for one run of the Lewis game."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcli.core.calls import public
from lexcli.core.errors import SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.outputs import Outputs
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.settings import Number, parameters
from lexcli.core.wording import mention
from lexcli.core.workers import resolve_jobs
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.system import Lewis, curve_points
from lexcli.runs.plan import note_idle_settings
from lexcli.runs.run_files import RunFiles, prepare_files
from lexcli.tables.settings import TableSettings

if TYPE_CHECKING:
    from lexcli.models.lewis.language import Language
    from lexcli.models.lewis.run import LewisRun

_SNAPSHOTS = Number(name="snapshots", default=None, help="", least=0, most=10**4, whole=True)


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

    files, cores = {"messages": messages, "meanings": meanings}, resolve_jobs(jobs)
    if load is not None:
        training = {"seed": seed, "save": save, "model": model, "snapshots": snapshots}
        reason = "does not apply to agents that are loaded, as nothing is trained"
        refuse_unused(reason, **settings, **training, watch=watch)
        path = Path(load).expanduser()
        kept = RunFiles.of(Lewis(), files, False, {})
        kept.claim(Outputs([path], overwrite))
        run = Lewis().load(path, {}, progress)
        identity = run.settings.columns() | {"seed": run.seed}
        kept.write(identity, Lewis(kept=kept.system.kept).contents(run))
        return run

    system = Lewis.configured(settings)
    reading = {name: settings.pop(name, None) for name in parameters(TableSettings)}
    if settings.get("objects") is None:
        refuse_unused(f"is for the table of {mention('objects')}", **reading)
    if model is not None:
        refuse_unused("is for the built-in model; keep the run's `weights` yourself", save=save)
        if settings.setdefault("engine", "torch") != "torch":
            raise SettingError("engine", "must be torch for your own model")
    checked, seed = LewisSettings.of(settings), resolve_seed(seed)
    note_idle_settings(system.parameters, {n: [v] for n, v in checked.columns().items()})
    objects, moments = system.objects(checked), _SNAPSHOTS.check(snapshots)
    moments = curve_points(checked, objects) if moments is None else moments
    keep = prepare_files(system, checked, overwrite, save=save, **files)
    run = run_lewis(
        checked, objects, seed, progress, snapshots=moments, watch=watch, cores=cores, model=model
    )
    keep(run)
    return run
