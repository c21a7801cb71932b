"""Trained agents at play, with one-hot words and the likeliest action."""

from typing import NamedTuple

from lexcli.core.arrays import Bits, Floats, Integers, Singles
from lexcli.core.kernels import kernel
from lexcli.models.train.compiled.forward import receive, send
from lexcli.models.train.compiled.layout import CHUNK, Network
from lexcli.models.train.compiled.worlds import Worlds, act, begin
from lexcli.models.train.game import PLAYING, Reset, Step
from lexcli.simd.functions import draw_gumbel
from lexcli.simd.lanes import FOUR
from lexcli.simd.matrices import clear


class Speaker(NamedTuple):
    network: Network
    generator: Bits
    sampled: bool
    """Whether words are sampled, or the likeliest."""


class Scores(NamedTuple):
    """A cell for each episode."""

    lengths: Integers
    rewards: Floats
    outcomes: Integers


class Log(NamedTuple):
    """A row for each step, turn after turn."""

    episodes: Integers
    observations: Singles
    words: Integers
    actions: Singles


@kernel(allocates=False)
def respond(speaker: Speaker, observations: Singles, words: Integers, actions: Singles) -> None:
    """Say a word for each observation, and find the unclipped reply to it."""
    network = speaker.network
    for first in range(0, len(observations), CHUNK):
        rows = min(CHUNK, len(observations) - first)
        for row in range(rows):
            for place in range(observations.shape[1]):
                network.observation[row, place] = observations[first + row, place]
        if speaker.sampled:
            draw_gumbel(network.noise, rows, speaker.generator)
        else:
            clear(network.noise, rows, network.words)
        send(network, rows, FOUR)
        for row in range(rows):
            word = 0
            while word < network.size - 1 and network.logits[row, word] < network.peaks[0, row]:
                word += 1
            words[first + row] = word
        clear(network.message, rows, network.words)
        for row in range(rows):
            network.message[row, words[first + row]] = 1
        receive(network, rows, FOUR)
        for row in range(rows):
            for part in range(actions.shape[1]):
                if network.discrete:
                    best = start = network.offsets[part]
                    for choice in range(start, network.offsets[part + 1]):
                        if network.policy[choice, row] > network.policy[best, row]:
                            best = choice
                    actions[first + row, part] = best - start
                else:
                    actions[first + row, part] = network.policy[part, row]


@kernel(allocates=False)
def play_turns(
    speaker: Speaker,
    reset: Reset,
    step: Step,
    worlds: Worlds,
    generator: Bits,
    longest: int,
    scores: Scores,
    log: Log,
) -> int:
    """Play episodes, one in each world at a time, until all are over or the log is full.

    Returns the log's rows.
    """
    lengths, rewards, outcomes = scores
    start = end = 0
    while start < len(lengths):
        stop = min(start + len(worlds.observations), len(lengths))
        if end + stop - start > len(log.words):
            break
        if lengths[start] == 0:
            for copy in range(stop - start):
                begin(reset, worlds, copy, generator)
        first = end
        for episode in range(start, stop):
            if outcomes[episode] == PLAYING and lengths[episode] < longest:
                log.episodes[end] = episode
                for place in range(log.observations.shape[1]):
                    log.observations[end, place] = worlds.observations[episode - start, place]
                end += 1
        if end == first:
            start = stop
            continue
        respond(speaker, log.observations[first:end], log.words[first:end], log.actions[first:end])
        for row in range(first, end):
            episode = log.episodes[row]
            reward, outcome = act(step, worlds, episode - start, log.actions[row], generator)
            outcomes[episode] = outcome
            rewards[episode] += reward
            lengths[episode] += 1
    return end
