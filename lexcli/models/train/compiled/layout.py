"""Where the networks' weights and activations lie in memory.

Every shape is a run-time value and every field has one type, so one compilation serves all
settings and games. Padding holds zeros, gets no gradient, and so stays zero.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Bits, Integers, Singles
from lexcli.models.train.networks import Design, Weights
from lexcli.simd.lanes import LANES, padded
from lexcli.simd.matrices import matrix, packed, staggered

CHUNK = 64
"""Rows that pass through the networks together: few enough to stay in the processor's cache."""

_NEVER_SAID = -1e30  # The logit of the words that only pad the lexicon.


class Layers(NamedTuple):
    """Weights, or their gradients. The layers that printed agents lack are empty."""

    flat: Singles
    """All the others as one row."""
    sender_hidden: Singles
    sender_words: Singles
    receiver_hidden: Singles
    action_head: Singles
    critic_hidden: Singles
    critic_wide: Singles
    value_head: Singles
    log_std: Singles


class Network(NamedTuple):
    """The weights, and the activations of a forward pass over one chunk."""

    sees: int
    side: int
    size: int
    words: int
    """`size`, padded."""
    hidden: int
    """The units of a hidden layer, padded."""
    features: int
    """The action head's inputs, padded."""
    discrete: bool
    released: bool
    temperature: float
    offsets: Integers
    """Where in `policy` each part of a discrete action starts, and where the last ends."""
    weights: Layers
    critic_head: Singles
    """The critic's last two layers multiplied out, as nothing non-linear lies between them."""
    std: Singles
    observation: Singles
    sender_hidden: Singles
    noise: Singles
    logits: Singles
    """The sender's, with noise, in base 2. The next two take over their memory in turn."""
    message: Singles
    receiver_input: Singles
    """The message, then the receiver's own view."""
    peaks: Singles
    """The largest of each row's logits."""
    scales: Singles
    """What makes each row's softmax add up to 1."""
    receiver_hidden: Singles
    critic_hidden: Singles
    policy: Singles
    """The mean action, or each choice's log-probability. From here on, a step is a column."""
    actions: Singles
    scores: Singles
    """How many standard deviations a continuous action lies from its mean."""
    log_probabilities: Singles
    """Those of the actions."""
    value: Singles


class Gradients(NamedTuple):
    """The gradient of the loss with respect to the `Network` field of the same name."""

    weights: Layers
    critic_head: Singles
    policy: Singles
    log_probabilities: Singles
    value: Singles
    hidden: Singles
    """That of whichever hidden layer back-propagation has reached."""
    message: Singles
    logits: Singles
    """It takes over the memory of `message`."""
    message_means: Singles
    """The mean of each row of `message`, weighted by the message itself."""
    live_rows: Bits
    """Those with any gradient at the policy. The next two have only these rows."""
    live_hidden: Singles
    live_sender_hidden: Singles
    """The activations themselves."""


class Transposes(NamedTuple):
    """Weights, turned for the way back."""

    sender_words: Singles
    receiver_hidden: Singles


def _layers(design: Design) -> Layers:
    interface, released = design.interface, design.released
    words, hidden, heard = padded(design.size), padded(design.hidden), design.receiver_inputs
    flat, layers = packed(
        {
            "sender_hidden": (interface.sees + 1, hidden),
            "sender_words": (hidden + 1, staggered(words)),
            "receiver_hidden": (max(heard + 1, words) if released else 0, hidden),
            "action_head": (interface.outputs, (hidden if released else padded(heard)) + LANES),
            "critic_hidden": (interface.sees + 1 if released else 0, hidden),
            "critic_wide": (hidden + 1 if released else 0, words),
            "value_head": (1, words + LANES),
            "log_std": (1, padded(interface.outputs)),
        }
    )
    return Layers(flat, **layers)


def named_views(layers: Layers, design: Design) -> Mapping[str, Singles]:
    """The unpadded parts of `layers`, in the names and shapes of `Agents.weights`."""
    views: dict[str, Singles] = {}
    for name, (outputs, inputs) in design.layer_shapes.items():
        layer = getattr(layers, name)
        if name.endswith("_head"):
            weight, bias = layer[:, :inputs], layer[:, padded(inputs)]
        else:
            bias_row = inputs if name.endswith("_hidden") else padded(inputs)
            weight, bias = layer[:inputs, :outputs].T, layer[bias_row, :outputs]
        views |= {f"{name}.weight": weight, f"{name}.bias": bias}
    if not design.interface.choices:
        views["log_std"] = layers.log_std[0, : design.interface.actions]
    return views


def new_network(design: Design, weights: Weights) -> Network:
    interface, layers = design.interface, _layers(design)
    words, hidden = padded(design.size), padded(design.hidden)
    layers.sender_words[hidden] = _NEVER_SAID
    for name, view in named_views(layers, design).items():
        view[:] = weights[name]
    channel = matrix(CHUNK, staggered(padded(design.receiver_inputs)))
    return Network(
        sees=interface.sees,
        side=interface.side,
        size=design.size,
        words=words,
        hidden=hidden,
        features=layers.action_head.shape[1] - LANES,
        discrete=bool(interface.choices),
        released=design.released,
        temperature=design.temperature,
        offsets=np.cumsum([0, *interface.choices], dtype=np.int64),
        weights=layers,
        critic_head=matrix(1, hidden + LANES),
        std=matrix(1, interface.actions),
        observation=matrix(CHUNK, interface.observed),
        sender_hidden=matrix(CHUNK, hidden),
        noise=matrix(CHUNK, words),
        logits=channel,
        message=channel,
        receiver_input=channel,
        peaks=matrix(1, CHUNK),
        scales=matrix(1, CHUNK),
        receiver_hidden=matrix(CHUNK, hidden),
        critic_hidden=matrix(CHUNK, hidden),
        policy=matrix(interface.outputs, CHUNK),
        actions=matrix(interface.parts, CHUNK),
        scores=matrix(interface.parts, CHUNK),
        log_probabilities=matrix(1, CHUNK),
        value=matrix(1, CHUNK),
    )


def new_gradients(design: Design, network: Network) -> Gradients:
    channel = matrix(*network.message.shape)
    return Gradients(
        weights=_layers(design),
        critic_head=matrix(*network.critic_head.shape),
        policy=matrix(*network.policy.shape),
        log_probabilities=matrix(1, CHUNK),
        value=matrix(1, CHUNK),
        hidden=matrix(CHUNK, network.hidden),
        message=channel,
        logits=channel,
        message_means=matrix(1, CHUNK),
        live_rows=np.zeros(CHUNK, np.uint64),
        live_hidden=matrix(CHUNK, network.hidden),
        live_sender_hidden=matrix(CHUNK, network.hidden),
    )


def new_transposes(network: Network) -> Transposes:
    words, hidden = network.words, network.hidden
    return Transposes(matrix(words, hidden), matrix(hidden, staggered(words)))
