"""Play trained agents with one-hot words and the likeliest action, and count what they say."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexcli.core.arrays import Floats, Integers, Singles
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import stable_hash
from lexcli.measures.entropy import entropy
from lexcli.models.train.agents import Agents
from lexcli.models.train.compiled.forward import respond
from lexcli.models.train.compiled.layout import new_network
from lexcli.models.train.compiled.rules import GameWorlds
from lexcli.models.train.game import ENDED, PLAYING, WON

_EXAMPLES = 3000


class Worlds(Protocol):
    """Up to `capacity` episodes in play at once, with a row of `observations` for each."""

    capacity: int
    observations: Singles

    def reset(self, count: int) -> None: ...

    def step(self, episodes: Integers, actions: Singles) -> tuple[Floats, Integers]:
        """Act in these episodes. Returns their rewards, and how each stands."""


class Speakers:
    """Agents that are ready to play."""

    def __init__(self, agents: Agents, sampled: bool = False) -> None:
        self._interface, self._sampled = agents.interface, sampled
        self._network = new_network(agents.settings, agents.interface, agents.weights)
        self._generator = np.array([stable_hash(agents.seed, "words")], np.uint64)

    def respond(self, observations: ArrayLike) -> tuple[Integers, Singles]:
        """The sender's word and the receiver's unclipped action, for each row of observations."""
        seen = np.array(observations, np.float32, order="C", ndmin=2)
        if seen.shape[1:] != (self._interface.observed,):
            raise ValueError(f"expected rows of {self._interface.observed}, not {seen.shape}")
        words = np.empty(len(seen), np.int64)
        policies = np.empty((len(seen), self._interface.actions), np.float32)
        respond(self._network, seen, self._generator, self._sampled, words, policies)
        if self._interface.discrete:
            return words, policies.argmax(axis=1, keepdims=True).astype(np.float32)
        return words, policies


@dataclass(frozen=True, eq=False)
class Episodes:
    """What happened in a number of episodes."""

    words: NDArray[np.uint16]
    """The word at every step, episode after episode."""
    lengths: Integers
    rewards: Floats
    standings: Integers
    examples: Singles
    """Some of the observations met."""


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
        standings = self.episodes.standings
        return None if (standings == ENDED).all() else float((standings == WON).mean())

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


def evaluate(
    agents: Agents, episodes: int | None = None, progress: Progress = unwatched
) -> Evaluation:
    """Play `episodes` twice from the same starts, by default as many as the settings say.

    The result follows from the agents and their seed.
    """
    count, size = episodes or agents.settings.episodes, agents.settings.size
    sampled = _play(agents, True, count, lambda done, _: progress(done, 2 * count))
    likeliest = _play(agents, False, count, lambda done, _: progress(count + done, 2 * count))
    return Evaluation(
        sampled, *(np.bincount(played.words, minlength=size) for played in (sampled, likeliest))
    )


def _open_worlds(agents: Agents, progress: Progress) -> AbstractContextManager[Worlds]:
    seed = stable_hash(agents.seed, "evaluation")
    if agents.settings.env is None:
        return nullcontext(GameWorlds(agents.settings, seed))
    from lexcli.models.train.own_games import open_worlds

    return open_worlds(agents.settings.env, agents.interface, seed, progress)


def _play(agents: Agents, sampled: bool, count: int, progress: Progress) -> Episodes:
    speakers = Speakers(agents, sampled)
    lengths, rewards, standings = (np.zeros(count, kind) for kind in (np.int64, float, np.int64))
    said, examples, room = [], [], _EXAMPLES
    with _open_worlds(agents, progress) as worlds:
        for first in range(0, count, worlds.capacity):
            playing = np.arange(min(worlds.capacity, count - first))
            batch = slice(first, first + len(playing))
            worlds.reset(len(playing))
            turns: list[tuple[Integers, Integers]] = []
            while len(playing):
                progress(batch.stop - len(playing), count)
                seen = worlds.observations.take(playing, axis=0)
                if room > 0:
                    examples.append(seen[:room])
                    room -= len(seen)
                words, actions = speakers.respond(seen)
                turns.append((playing, words))
                reward, standing = worlds.step(playing, actions)
                rewards[batch][playing] += reward
                lengths[batch][playing], standings[batch][playing] = len(turns), standing
                playing = playing[standing == PLAYING]
            said.append(_by_episode(turns, lengths[batch]))
    return Episodes(np.concatenate(said), lengths, rewards, standings, np.concatenate(examples))


def _by_episode(turns: list[tuple[Integers, Integers]], lengths: Integers) -> NDArray[np.uint16]:
    starts, ordered = lengths.cumsum() - lengths, np.empty(lengths.sum(), np.uint16)
    for turn, (episodes, words) in enumerate(turns):
        ordered[starts[episodes] + turn] = words
    return ordered
