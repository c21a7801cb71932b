"""Slow and obvious versions of the compiled code."""

import numpy as np

from lexcli.core.generator import GOLDEN
from lexcli.core.hashing import scramble
from lexcli.simd.lanes import padded


def uniform_noise(key, count):
    """The numbers that the compiled engine draws from one 64-bit key."""
    low, high = np.uint32(key & 0xFFFFFFFF), np.uint32(key >> 32)
    bits = np.arange(count, dtype=np.uint32) * np.uint32(0x9E3779B9) + low
    bits = ((bits ^ (bits >> 16)) * np.uint32(0x85EBCA6B)) ^ high
    bits = (bits ^ (bits >> 13)) * np.uint32(0xC2B2AE35)
    return ((bits >> 9) + 0.5) / 2**23


def gumbel_noise(state, chunks, size):
    """The noise for chunks of these many rows, from a generator in this state."""
    keys = scramble(state + GOLDEN * np.arange(1, len(chunks) + 1, dtype=np.uint64)).tolist()
    uniform = [
        uniform_noise(key, rows * padded(size)).reshape(rows, -1)[:, :size]
        for key, rows in zip(keys, chunks, strict=True)
    ]
    return -np.log(-np.log(np.vstack(uniform))).astype(np.float32)


def _layer(agents, name, inputs):
    return inputs @ agents.weights[f"{name}.weight"].T + agents.weights[f"{name}.bias"]


def logits(agents, observations):
    hidden = np.tanh(_layer(agents, "sender_hidden", observations[:, : agents.interface.sees]))
    return _layer(agents, "sender_words", hidden)


def policy(agents, words, observations):
    side = observations[:, agents.interface.sees :]
    heard = np.hstack([np.eye(agents.settings.size)[words], side])
    if agents.settings.agents == "released":
        heard = np.tanh(_layer(agents, "receiver_hidden", heard))
    return _layer(agents, "action_head", heard)
