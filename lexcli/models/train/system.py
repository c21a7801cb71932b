"""Training as a system that sweeps can run."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress
from lexcli.core.settings import Keyword, Parameter, lookup
from lexcli.models.train.own.modules import own_files
from lexcli.models.train.settings import GAMES, KEYWORD, MEASURES, TRAIN_PRESETS, TrainSettings
from lexcli.runs.grids import parse_values
from lexcli.runs.system import Columns, Values
from lexcli.runs.trainer import SNAPSHOTS, Trainer, moments

if TYPE_CHECKING:
    from lexcli.models.train.run import TrainRun

_CURVE_POINTS = 15  # Each costs a fiftieth of a default run.


def name_keywords(given: dict[str, Any]) -> None:
    """Turn `env_arg` (a mapping, NAME=VALUES or a list of those) into settings named env_NAME."""
    arguments = given.pop("env_arg", None) or ()
    pairs = list(arguments.items()) if isinstance(arguments, Mapping) else []
    for text in () if pairs else [arguments] if isinstance(arguments, str) else arguments:
        pairs.append(str(text).partition("=")[::2])
    for name, values in pairs:
        if not str(name).isidentifier() or name == "arg" or str(values) == "":
            problem = f"takes a keyword of the game and its values, as in skew=0,1,2, not {name!r}"
            raise SettingError("env_arg", problem)
        if isinstance(values, str) and re.fullmatch(r"[\[(].*[^\\],.*[\])]", values):
            problem = f"would cut {values} at its commas; give {name} one number or text for a run"
            raise SettingError("env_arg", problem)
        before = given.get(KEYWORD + name)  # As for any setting, a repeat makes a list.
        if before is not None and not (isinstance(before, str) and isinstance(values, str)):
            raise SettingError("env_arg", f"has {name}, as does {KEYWORD}{name}; give it once")
        given[KEYWORD + name] = values if before is None else f"{before},{values}"


@dataclass(frozen=True)
class Training(Trainer):
    name = "train"
    settings = TrainSettings
    presets = TRAIN_PRESETS
    trace_column = "steps_taken"
    reports = MEASURES
    lexicons: ClassVar = {"probability": "lexicon", "probability_argmax": "lexicon_argmax"}
    for_loading = ("episodes", "env", "game")

    keywords: tuple[str, ...] = ()
    """The settings that go to the user's game."""
    makers: tuple[Any, ...] = ()
    """The environments that are defined by the calling program, and not by a file."""

    @classmethod
    def configured(cls, given: dict[str, Any]) -> Self:
        name_keywords(given)
        # Bare, False would be taken for a switch that is off.
        given |= {n: [False] for n, v in given.items() if n.startswith(KEYWORD) and v is False}
        games = parse_values(lookup(TrainSettings, "game"), given.get("game") or "nav")
        if len({game in GAMES for game in games}) > 1 and given.get("episodes") is None:
            given["episodes"] = TrainSettings().episodes  # A sweep has one default for all.
        env = given.get("env")
        named: list[Any] = [] if env is None else parse_values(lookup(TrainSettings, "env"), env)
        makers: dict[Any, Any] = {}
        for maker in (each for each in named if hasattr(each, "spec")):
            if makers.setdefault(maker, maker).spec != maker.spec:
                raise SettingError("env", f"has two games called {maker}; give each its own name")
        return cls(makers=tuple(makers)).for_columns(given)

    def for_columns(self, names: Iterable[str]) -> Self:
        keywords = {*self.keywords, *(name for name in names if name.startswith(KEYWORD))}
        return replace(self, keywords=tuple(sorted(keywords)))

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return {**super().parameters, **{n: Keyword(name=n, added=True) for n in self.keywords}}

    def estimate_seconds(self, runs: Columns) -> Floats:
        buffer, size = runs["buffer_size"], (runs["size"] + 24.0) * runs["hidden"] / 32
        steps = np.ceil(runs["steps"] / buffer) * buffer
        per_row = 5e-9 * size * (1 + 10 / np.minimum(buffer, runs["batch_size"]))
        seconds = np.where(runs["engine"] == "sb3", 100, 1) * (
            per_row * steps * runs["epochs"] + 0.02
        )
        estimate: Floats = seconds + runs["env"].astype(bool) * 2e-5 * (steps + 20_000)
        return estimate

    def needs_processes(self, values: Values) -> bool:
        return "sb3" in values["engine"] or any(values["env"])

    def check(self, values: Values) -> None:
        """Each of the user's games is tried, as is the last value of each keyword."""
        from lexcli.models.train.run import checked_rules

        first = {name: cells[0] for name, cells in values.items()}
        changes = [(name, cell) for name in ("game", "env", "engine") for cell in values[name]]
        changes += [(name, values[name][-1]) for name in self.keywords]
        tried = (TrainSettings.of(first | {name: cell}) for name, cell in changes)
        for settings in dict.fromkeys(tried):
            if settings.engine == "sb3" or not settings.is_built_in:
                checked_rules(settings)

    def defining_files(self, values: Values) -> Iterable[Path]:
        games = {("game", str(game)) for game in values["game"] if str(game).endswith(".py")}
        names = [env for env in values["env"] if type(env) is str and ":" in env]
        sources = games | {("env", name.rpartition(":")[0]) for name in names}
        return {file for source in sources for file in own_files(*source).values()}

    @property
    def defining_digests(self) -> Mapping[str, str]:
        return {str(maker): maker.digest for maker in self.makers}

    def trace_times(self, settings: TrainSettings) -> Sequence[int]:
        return [stop * settings.buffer_size for stop in moments(settings.rollouts, SNAPSHOTS)]

    def train(self, settings: TrainSettings, seed: int, progress: Progress) -> "TrainRun":
        from lexcli.models.train.run import run_training

        tracing = self.detail == "trace"
        return run_training(
            settings,
            seed,
            progress,
            snapshots=SNAPSHOTS if tracing else _CURVE_POINTS if self.watched else 0,
            brief=not tracing,
        )

    def load(self, path: Path, changes: Mapping[str, Any], progress: Progress) -> "TrainRun":
        from lexcli.models.train.train import load_agents

        return load_agents(path, progress=progress, **changes)
