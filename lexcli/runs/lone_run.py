"""What the Python calls that make or load one run share."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lexcli.core.errors import refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.outputs import Outputs
from lexcli.core.progress import Progress
from lexcli.core.settings import Number, Settings
from lexcli.core.sources import Sources
from lexcli.runs.plan import note_idle_settings
from lexcli.runs.run_files import RunFiles
from lexcli.runs.trainer import Run, Trainer

Made = TypeVar("Made", bound=Run)
FileNames = Mapping[str, PathLike | None]

SNAPSHOT_COUNT = Number(name="snapshots", default=None, help="", least=0, most=10**4, whole=True)


def prepare_run(
    system: Trainer, settings: Settings, names: FileNames, overwrite: bool
) -> Callable[[Made], Made]:
    """Check a run's settings and where its files go, and give what writes those."""
    values = {name: [value] for name, value in settings.columns().items()}
    note_idle_settings(system.parameters, values)
    defining = list(system.defining_files(values))
    digests = Sources.read(defining).digests if defining else {}
    files = RunFiles.of(system, names, False, {**digests, **system.defining_digests})
    files.claim(Outputs(defining, overwrite))
    return lambda run: _write(system, files, run)


def load_run(
    system: Trainer,
    load: PathLike,
    given: Mapping[str, Any],
    names: FileNames,
    overwrite: bool,
    progress: Progress,
) -> Any:
    """Evaluate saved agents. `given` holds the call's settings and its keywords for training."""
    changes = {name: given.get(name) for name in system.for_loading}
    unused = {name: value for name, value in given.items() if name not in changes}
    reason = "does not apply to agents that are loaded, as nothing is trained"
    refuse_unused(reason, **unused, save=names["save"])
    path, files = Path(load).expanduser(), RunFiles.of(system, names, False, {})
    defining = system.defining_files({name: [changes.get(name)] for name in system.parameters})
    files.claim(Outputs([path, *defining], overwrite))
    return _write(system, files, system.load(path, changes, progress))


def _write(system: Trainer, files: RunFiles, run: Made) -> Made:
    contents = replace(system, kept=files.system.kept).contents(run)
    files.write(run.settings.columns() | {"seed": run.seed}, contents)
    return run
