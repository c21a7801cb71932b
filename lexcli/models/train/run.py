"""One training run, on either engine: a function of its settings and seed alone."""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lexcli.charts.view import View
from lexcli.core.arrays import Integers, Singles
from lexcli.core.errors import SettingError, require_extra
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.wording import mention
from lexcli.models.train.agents import Agents, Diverged, design_of
from lexcli.models.train.arena import Pulse, Rules, load_rules
from lexcli.models.train.evaluation import Budget, Evaluation, converse, evaluate, play
from lexcli.models.train.settings import MEASURES, TrainSettings
from lexcli.models.train.storage import pack_agents
from lexcli.runs.trainer import Run, final, moments
from lexcli.tables.table import Table

Engine = Callable[
    [TrainSettings, Rules, int, Iterable[int], Progress], Generator[Agents, None, None]
]

_MOST_WEIGHTS, _MOST_BUFFERED = 10**8, 10**9


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The agents at one moment of training, and how they played then."""

    agents: Agents
    evaluation: Evaluation
    on_curve: Evaluation
    """As every point of the run's curves is measured. The last `evaluation` may be fuller."""

    @property
    def steps_taken(self) -> int:
        return self.agents.steps_taken


@dataclass(frozen=True, eq=False, repr=False)
class TrainRun(Run):
    """A finished run. If it diverged, its agents, evaluation and measures are None."""

    reports = MEASURES

    settings: TrainSettings
    snapshots: Sequence[Snapshot]
    steps_taken: int

    entropy = final("entropy")
    entropy_argmax = final("entropy_argmax")
    success_rate = final("success_rate")
    mean_steps = final("mean_steps")
    mean_reward = final("mean_reward")
    lexicon = final("lexicon")
    lexicon_argmax = final("lexicon_argmax")

    @property
    def evaluations(self) -> dict[int, Evaluation]:
        return {each.steps_taken: each.evaluation for each in self.snapshots}

    @property
    def agents(self) -> Agents | None:
        return None if self.diverged else self.snapshots[-1].agents

    @property
    def evaluation(self) -> Evaluation | None:
        return None if self.diverged else self.snapshots[-1].evaluation

    def archive(self) -> bytes:
        return pack_agents(self.snapshots[-1].agents)

    def messages(self) -> Iterator[list[int]]:
        """The words of each evaluation episode."""
        return iter(()) if self.evaluation is None else self.evaluation.messages()

    def message_lines(self) -> Iterator[list[int]]:
        return self.messages()

    def meanings(self) -> Table:
        """The meaning and the one-word message of each evaluated step. It plays them again."""
        if self.agents is None or self.evaluation is None:
            return Table({"meaning": [], "message": []})
        rules, budget = _rules_for(self.agents, unwatched), Budget.full(self.settings)
        again = play(self.agents, rules, budget, lambda: None, sampled=True, every_meaning=True)
        if not np.array_equal(again.words, self.evaluation.episodes.words):
            notes.warning(
                f"These are other episodes than were measured: {rules.name} has changed since,"
                " or does not follow its seed."
            )
        return Table({"meaning": again.meanings, "message": again.words[:, None].tolist()})

    def respond(self, observations: ArrayLike) -> tuple[Integers, Singles]:
        """The likeliest word for each row of observations, and the receiver's unclipped action."""
        if self.agents is None:
            raise Diverged(self.steps_taken)
        return converse(self.agents, observations)

    def view(self, list_words: bool = False) -> View:
        from lexcli.models.train.view import run_view

        return run_view(self, list_words)

    def __repr__(self) -> str:
        result = "diverged" if self.diverged else f"entropy {self.entropy:.3f} bits"
        return f"<TrainRun of {self.steps_taken:,} steps, seed {self.seed}: {result}>"


def run_training(
    settings: TrainSettings,
    seed: int,
    progress: Progress = unwatched,
    *,
    snapshots: int = 0,
    brief: bool = False,
    watch: Callable[[Snapshot], None] | None = None,
) -> TrainRun:
    """Train and evaluate. `progress` counts steps; block in it to pause, or raise to cancel.

    Up to `snapshots` are taken before the final one, and evaluated in full unless `brief`. `watch`
    gets each when it is taken. None of these three changes the result.
    """
    total, steps = settings.rollouts * settings.buffer_size, 0
    full = Budget.full(settings)
    on_curve = Budget.brief(settings) if brief and snapshots else full
    taken: list[Snapshot] = []

    def pulse() -> None:
        progress(steps, total)

    rules = checked_rules(settings, seed, pulse)
    learn, stops = _engine(settings), moments(settings.rollouts, snapshots)
    try:
        with closing(learn(settings, rules, seed, stops, progress)) as learning:
            for agents in learning:
                steps = agents.steps_taken
                if not all(np.isfinite(values).all() for values in agents.weights.values()):
                    raise Diverged(steps)
                point = fullest = evaluate(agents, rules, on_curve, pulse)
                if steps == total and on_curve != full:
                    fullest = evaluate(agents, rules, full, pulse)
                taken.append(Snapshot(agents, fullest, point))
                if watch is not None:
                    watch(taken[-1])
    except Diverged as divergence:
        return TrainRun(settings, seed, taken, diverged=True, steps_taken=divergence.steps_taken)
    return TrainRun(settings, seed, taken, diverged=False, steps_taken=total)


def replay(agents: Agents, progress: Progress = unwatched) -> TrainRun:
    """The run that these agents ended, evaluated again."""
    rules, budget = _rules_for(agents, progress), Budget.full(agents.settings)
    played = evaluate(agents, rules, budget, lambda: progress(0, 0))
    taken = [Snapshot(agents, played, played)]
    return TrainRun(agents.settings, agents.seed, taken, False, agents.steps_taken)


def _rules_for(agents: Agents, progress: Progress) -> Rules:
    rules = load_rules(agents.settings, agents.seed, lambda: progress(0, 0))
    if rules.interface != agents.interface:
        problem = f"{rules.name} has other spaces than these agents were trained on"
        raise SettingError(rules.setting, problem)
    return rules


def checked_rules(settings: TrainSettings, seed: int = 0, pulse: Pulse = lambda: None) -> Rules:
    """Refuse a missing extra, or a game that cannot be played with these settings."""
    if settings.engine == "sb3":
        require_extra("sb3", "stable_baselines3", "the sb3 engine")
    rules = load_rules(settings, seed, pulse)
    observed, design = rules.interface.observed, design_of(settings, rules.interface)
    if sum(map(math.prod, design.weight_shapes.values())) > _MOST_WEIGHTS:
        raise SettingError(
            rules.setting,
            f"{rules.name} needs over {_MOST_WEIGHTS:,} weights; give it smaller observations or"
            f" actions, or lower {mention('hidden')}",
        )
    if settings.buffer_size * observed > _MOST_BUFFERED:
        problem = f"must be at most {_MOST_BUFFERED // observed:,} for observations of this size"
        raise SettingError("buffer_size", problem)
    return rules


def _engine(settings: TrainSettings) -> Engine:
    if settings.engine == "sb3":
        from lexcli.models.train.sb3.engine import learn
    else:
        from lexcli.models.train.compiled.engine import learn
    return learn
