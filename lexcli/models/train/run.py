"""One training run, on either engine: a function of its settings and seed alone."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.errors import require_extra
from lexcli.core.progress import Progress, unwatched
from lexcli.models.train.agents import Agents, Diverged
from lexcli.models.train.evaluation import Evaluation, Speakers, evaluate
from lexcli.models.train.settings import MEASURES, TrainSettings

Engine = Callable[[TrainSettings, int, Iterable[int], Progress], Generator[Agents, None, None]]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The agents at one moment of training, and how they played then."""

    agents: Agents
    evaluation: Evaluation

    @property
    def steps_taken(self) -> int:
        return self.agents.steps_taken


def _measure(name: str) -> Any:
    return property(lambda run: None if run.diverged else getattr(run.evaluation, name))


@dataclass(frozen=True, eq=False)
class TrainRun:
    """A finished run. If it diverged, its agents, evaluation and measures are None."""

    settings: TrainSettings
    seed: int
    steps_taken: int
    snapshots: Sequence[Snapshot]
    """In order of time. The last is the result, unless the run diverged."""
    diverged: bool = False

    entropy = _measure("entropy")
    entropy_argmax = _measure("entropy_argmax")
    success_rate = _measure("success_rate")
    mean_steps = _measure("mean_steps")
    mean_reward = _measure("mean_reward")

    @property
    def status(self) -> str:
        return "diverged" if self.diverged else "ok"

    @property
    def agents(self) -> Agents | None:
        return None if self.diverged else self.snapshots[-1].agents

    @property
    def evaluation(self) -> Evaluation | None:
        return None if self.diverged else self.snapshots[-1].evaluation

    @property
    def lexicon(self) -> Floats | None:
        """Each word's share of the evaluation's steps."""
        return None if self.evaluation is None else self.evaluation.lexicon

    def messages(self) -> Iterator[list[int]]:
        """The words of each evaluation episode."""
        return iter(()) if self.evaluation is None else self.evaluation.messages()

    def respond(self, observations: ArrayLike) -> tuple[Integers, Singles]:
        """The likeliest word for each row of observations, and the receiver's unclipped action."""
        if self.agents is None:
            raise Diverged(self.steps_taken)
        return Speakers(self.agents).respond(observations)

    def row(self) -> dict[str, Any]:
        """The run as `lexcli train` reports it."""
        measures = {name: getattr(self, name) for name in MEASURES}
        return {**self.settings.columns(), "seed": self.seed, **measures}

    def __repr__(self) -> str:
        result = "diverged" if self.diverged else f"entropy {self.entropy:.3f} bits"
        return f"<TrainRun of {self.steps_taken:,} steps, seed {self.seed}: {result}>"


def run_training(
    settings: TrainSettings,
    seed: int,
    progress: Progress = unwatched,
    *,
    snapshots: int = 0,
    snapshot_episodes: int | None = None,
    watch: Callable[[Snapshot], None] | None = None,
) -> TrainRun:
    """Train and evaluate. `progress` counts steps; block in it to pause, or raise to cancel.

    Up to `snapshots` are taken before the final one, from step 0 and closer together early on,
    each on at most `snapshot_episodes`. `watch` gets each when it is taken. None of these three
    changes the result.
    """
    last, total = settings.rollouts, settings.rollouts * settings.buffer_size
    stops = sorted({int(last * (taken / snapshots) ** 2) for taken in range(snapshots)} | {last})
    few_episodes = min(snapshot_episodes or settings.episodes, settings.episodes)
    taken: list[Snapshot] = []

    def stand_still(done: float, episodes: float) -> None:
        progress(agents.steps_taken, total)

    try:
        with closing(_engine(settings)(settings, seed, stops, progress)) as learning:
            for agents in learning:
                if not all(np.isfinite(values).all() for values in agents.weights.values()):
                    raise Diverged(agents.steps_taken)
                episodes = None if agents.steps_taken == total else few_episodes
                taken.append(Snapshot(agents, evaluate(agents, episodes, stand_still)))
                if watch is not None:
                    watch(taken[-1])
    except Diverged as divergence:
        return TrainRun(settings, seed, divergence.steps_taken, taken, diverged=True)
    return TrainRun(settings, seed, total, taken)


def replay(agents: Agents, progress: Progress = unwatched) -> TrainRun:
    """The run that these agents ended, evaluated again."""
    final = Snapshot(agents, evaluate(agents, progress=progress))
    return TrainRun(agents.settings, agents.seed, agents.steps_taken, [final])


def _engine(settings: TrainSettings) -> Engine:
    if settings.engine == "sb3":
        require_extra("sb3", "stable_baselines3", "the sb3 engine")
        from lexcli.models.train.sb3.engine import learn
    else:
        from lexcli.models.train.compiled.engine import learn
    return learn
