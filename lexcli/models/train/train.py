"""The calls for one run: train agents, or evaluate saved ones."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcli.core.errors import SettingError
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.models.train.settings import TrainSettings
from lexcli.models.train.system import Training
from lexcli.runs.run_files import prepare_files

if TYPE_CHECKING:
    from lexcli.models.train.run import Snapshot, TrainRun


def train(
    *,
    seed: int | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    overwrite: bool = False,
    snapshots: int = 0,
    watch: Callable[["Snapshot"], None] | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> "TrainRun":
    """Train one pair of agents and evaluate them: `train(learning_rate=1e-3, seed=1).entropy`.

    The settings are those of `TrainSettings`. `save` and `messages` name files for the agents and
    their evaluation episodes. Up to `snapshots` earlier moments are evaluated too, and each is
    passed to `watch`; that does not change the result.
    """
    from lexcli.models.train.run import run_training

    checked, seed = TrainSettings.of(settings), resolve_seed(seed)
    keep = prepare_files(Training(), checked, overwrite, save=save, messages=messages)
    run = run_training(checked, seed, progress, snapshots=snapshots, watch=watch)
    keep(run)
    return run


def load_agents(
    path: PathLike,
    *,
    episodes: int | str | None = None,
    env: str | None = None,
    progress: Progress = unwatched,
) -> "TrainRun":
    """Evaluate saved agents again. With the same `episodes`, the measures are those of their run.

    Agents of your own game need `env`, because a file may not choose code to import.
    """
    from lexcli.models.train.run import replay
    from lexcli.models.train.storage import read_agents

    agents = read_agents(Path(path).expanduser())
    trained_on = agents.settings.env
    if trained_on is None and env is not None:
        raise SettingError("env", f"does not apply: {path} holds agents of {agents.settings.game}")
    if trained_on is not None and ":" in trained_on and env is None:
        raise SettingError(
            "env", f"is needed, as {path} was trained on {trained_on!r}; name that if you trust it"
        )
    changes = {name: v for name, v in {"episodes": episodes, "env": env}.items() if v is not None}
    settings = TrainSettings.of(agents.settings.columns() | changes)
    return replay(replace(agents, settings=settings), progress)
