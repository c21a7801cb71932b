"""The calls for one run: train agents, or evaluate saved ones."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcli.core.calls import public
from lexcli.core.errors import SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.models.train.settings import TrainSettings
from lexcli.models.train.system import Training, name_keywords
from lexcli.runs.lone_run import SNAPSHOT_COUNT, load_run, prepare_run

if TYPE_CHECKING:
    from lexcli.models.train.run import Snapshot, TrainRun


@public(TrainSettings)
def train(
    *,
    seed: int | None = None,
    save: PathLike | None = None,
    messages: PathLike | None = None,
    meanings: PathLike | None = None,
    load: PathLike | None = None,
    env_arg: Mapping[str, Any] | Sequence[str] | None = None,
    overwrite: bool = False,
    snapshots: int | None = None,
    watch: Callable[["Snapshot"], None] | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> "TrainRun":
    """Train one pair of agents and evaluate them: `train(learning_rate=1e-3, seed=1).entropy`.

    The settings are those of `TrainSettings`. `env` can also be a class or a function that makes an
    environment, and `env_arg` holds keywords for it. `save`, `messages` and `meanings` name files
    for the agents and what they say in evaluation, and `load` evaluates saved agents and trains
    none. Up to `snapshots` earlier moments are evaluated too, and each is passed to `watch`; that
    does not change the result.
    """
    from lexcli.models.train.run import run_training

    files = {"save": save, "messages": messages, "meanings": meanings}
    settings["env_arg"] = env_arg
    if load is not None:
        given = settings | {"seed": seed, "snapshots": snapshots, "watch": watch}
        loaded: TrainRun = load_run(Training(), load, given, files, overwrite, progress)
        return loaded
    name_keywords(settings)
    checked, seed = TrainSettings.of(settings), resolve_seed(seed)
    system = Training.configured(settings) if any(files.values()) else Training()
    keep, count = prepare_run(system, checked, files, overwrite), SNAPSHOT_COUNT.check(snapshots)
    return keep(run_training(checked, seed, progress, snapshots=count or 0, watch=watch))


@public()
def load_agents(
    path: PathLike,
    *,
    episodes: int | str | None = None,
    env: str | Callable[..., Any] | None = None,
    game: PathLike | None = None,
    progress: Progress = unwatched,
) -> "TrainRun":
    """Evaluate saved agents again. With the same `episodes`, the measures are those of their run.

    Agents of your own game need `env` or `game`, because a file may not choose code to import.
    """
    from lexcli.models.train.run import replay
    from lexcli.models.train.storage import read_agents

    agents = read_agents(Path(path).expanduser())
    stored = agents.settings
    own, name = ("game", stored.game) if stored.env is None else ("env", stored.env)
    named = {"env": env, "game": game}
    if not stored.is_built_in and named.pop(own) is None and re.search(r"[:(]|\.py$", name):
        raise SettingError(
            own, f"is needed, as {path} was trained on {name!r}; name that if you trust it"
        )
    refuse_unused(f"does not apply: {path} holds agents of {name}", **named)
    given = {"episodes": episodes, "env": env, "game": game}
    settings = TrainSettings.of(
        stored.columns() | {n: v for n, v in given.items() if v is not None}
    )
    return replay(replace(agents, settings=settings), progress)
