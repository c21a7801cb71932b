"""Play trained agents with one-hot words and the likeliest action, and count what they say."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.errors import SettingError
from lexcli.core.seeds import stable_hash
from lexcli.measures.entropy import entropy
from lexcli.models.train.agents import Agents
from lexcli.models.train.arena import Meaning, Pulse, Rules, warn_once
from lexcli.models.train.compiled.layout import new_network
from lexcli.models.train.compiled.play import Log, Scores, Speaker, play_turns, respond
from lexcli.models.train.game import ENDED, LOST, PLAYING, TRUNCATED, WON
from lexcli.models.train.settings import TrainSettings

_EXAMPLES, _EXAMPLE_NUMBERS = 3000, 300_000  # The most steps, and numbers, that are kept to draw.


class Budget(NamedTuple):
    """Play at least `episodes`, and go on until `words` are said or `most` episodes are played."""

    episodes: int
    words: int = 0
    most: int = 10**9

    @classmethod
    def full(cls, settings: TrainSettings) -> "Budget":
        # From n words of S, entropy reads about S / (2 n ln 2) too low: here at most 0.015 bits.
        enough = cls(100, max(10_000, 50 * settings.size))
        return enough if settings.episodes is None else cls(settings.episodes)

    @classmethod
    def brief(cls, settings: TrainSettings) -> "Budget":
        """For a point of a curve that is only looked at."""
        full = cls.full(settings)
        episodes = min(max(full.episodes // 10, 10), 300, full.episodes)
        return cls(episodes, 20 * settings.size, settings.episodes or full.most)

    def next_episodes(self, played: int, said: int) -> int:
        if played < self.episodes:
            return self.episodes - played
        lacking = math.ceil((self.words - said) * played / said)
        return max(0, min(lacking, played, self.most - played))


def _speaker(agents: Agents, sampled: bool) -> Speaker:
    generator = np.array([stable_hash(agents.seed, "words")], np.uint64)
    return Speaker(new_network(agents.design, agents.weights), generator, sampled)


def converse(
    agents: Agents, observations: ArrayLike, sampled: bool = False
) -> tuple[Integers, Singles]:
    """The sender's word and the receiver's unclipped action, for each row of observations."""
    seen, interface = np.array(observations, np.float32, order="C", ndmin=2), agents.interface
    if seen.shape[1:] != (interface.observed,):
        raise ValueError(f"expected rows of {interface.observed}, not {seen.shape}")
    words, actions = np.empty(len(seen), np.int64), np.empty((len(seen), interface.parts), "f4")
    respond(_speaker(agents, sampled), seen, words, actions)
    return words, actions


@dataclass(frozen=True, eq=False)
class Episodes:
    """What happened in a number of episodes."""

    words: NDArray[np.uint16]
    """The word at every step, episode after episode."""
    lengths: Integers
    rewards: Floats
    outcomes: Integers
    examples: Singles
    """The observations of the first steps played, if any were asked for."""
    meanings: list[Meaning]
    """Those of the examples, or of every word if all were asked for."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The measures of one pair of agents. Those not named argmax are with sampled words."""

    episodes: Episodes
    counts: Integers
    counts_argmax: Integers

    @property
    def lexicon(self) -> Floats:
        """Each word's share of the steps."""
        return self.counts / int(self.counts.sum())

    @property
    def lexicon_argmax(self) -> Floats:
        return self.counts_argmax / int(self.counts_argmax.sum())

    @property
    def entropy(self) -> float:
        return entropy(self.counts)

    @property
    def entropy_argmax(self) -> float:
        return entropy(self.counts_argmax)

    @property
    def success_rate(self) -> float | None:
        """None for a game that never says whether an episode was won."""
        verdicts = self.episodes.outcomes & ~TRUNCATED
        won = verdicts == WON
        return float(won.mean()) if won.any() or LOST in verdicts else None

    @property
    def mean_steps(self) -> float:
        return float(self.episodes.lengths.mean())

    @property
    def mean_reward(self) -> float:
        """The undiscounted reward of an episode."""
        return float(self.episodes.rewards.mean())

    def messages(self) -> Iterator[list[int]]:
        """The words of each episode."""
        ends = self.episodes.lengths.cumsum().tolist()
        for start, end in zip([0, *ends], ends, strict=False):
            yield self.episodes.words[start:end].tolist()


def evaluate(agents: Agents, rules: Rules, budget: Budget, pulse: Pulse) -> Evaluation:
    """Play twice from the same starts. The result follows from the agents and their seed."""
    examples = min(_EXAMPLES, 1 + _EXAMPLE_NUMBERS // agents.interface.observed)
    sampled = play(agents, rules, budget, pulse, sampled=True, examples=examples)
    likeliest = play(agents, rules, budget, pulse, sampled=False)
    counts = (np.bincount(e.words, minlength=agents.settings.size) for e in (sampled, likeliest))
    return Evaluation(sampled, *counts)


def play(
    agents: Agents,
    rules: Rules,
    budget: Budget,
    pulse: Pulse,
    sampled: bool,
    examples: int = 0,
    every_meaning: bool = False,
) -> Episodes:
    speaker, interface = _speaker(agents, sampled), agents.interface
    generator = np.array([stable_hash(agents.seed, "evaluation")], np.uint64)
    rows = max(rules.capacity, 2**19 // (agents.settings.size + interface.observed))
    log = Log(
        episodes=np.empty(rows, np.int64),
        observations=np.empty((rows, interface.observed), np.float32),
        words=np.empty(rows, np.int64),
        actions=np.empty((rows, interface.parts), np.float32),
    )
    owners, words, batches, seen, meanings = [], [], [], [log.observations[:0]], list[Meaning]()
    played = said = 0
    at_once = rules.capacity * max(1, 1024 // rules.capacity)  # A call costs many short episodes.
    with rules.open(pulse, evaluating=True) as arena:
        game = arena.game
        stage = speaker, game.reset, game.step, arena.worlds, generator, game.longest_episode
        while count := min(at_once, budget.next_episodes(played, said)):
            scores = Scores(np.zeros(count, np.int64), np.zeros(count), np.zeros(count, np.int64))
            while ((scores.outcomes == PLAYING) & (scores.lengths < game.longest_episode)).any():
                pulse()
                arena.notes_meanings = every_meaning or said < examples
                end = play_turns(*stage, scores, log)
                owners.append((log.episodes[:end] + played).astype(np.int32))
                words.append(log.words[:end].astype(np.uint16))
                if said < examples:
                    seen.append(log.observations[: min(end, examples - said)].copy())
                if arena.notes_meanings:
                    meanings += arena.meanings(
                        log.observations[:end] if every_meaning else seen[-1]
                    )
                said += end
            batches.append(scores)
            played += count
    lengths, rewards, outcomes = map(np.concatenate, zip(*batches, strict=True))
    _check_outcomes(outcomes, rules, game.longest_episode)
    order = np.argsort(np.concatenate(owners), kind="stable")
    if every_meaning:
        meanings = [meanings[step] for step in order.tolist()]
    in_order = np.concatenate(words)[order]
    return Episodes(in_order, lengths, rewards, outcomes, np.concatenate(seen), meanings)


def _check_outcomes(outcomes: Integers, rules: Rules, longest: int) -> None:
    if (outcomes & ~(ENDED | TRUNCATED)).any():
        problem = "must return the reward and then PLAYING, WON, LOST, ENDED or TRUNCATED"
        raise SettingError(rules.setting, f"step in {rules.name} {problem}, not a bool or a number")
    if PLAYING in outcomes:
        warn_once(
            f"Episodes of {rules.name} were cut off after {longest:,} steps. Give it"
            f" {rules.limit_name} to set your own limit."
        )
    verdicts = outcomes & ~TRUNCATED
    if rules.setting == "env" and WON in verdicts and LOST not in verdicts and ENDED in verdicts:
        warn_once(
            f'{rules.name} gives info["is_success"] only when it is true, so a run that never wins'
            " has an empty success_rate, not 0. Give it at the end of every episode."
        )
