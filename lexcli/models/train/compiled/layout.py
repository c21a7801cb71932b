"""Where the networks' weights and working values lie in memory.

Every shape is a run-time value and every field has one type, so one compilation serves all
settings and games. Padding holds zeros, gets no gradient, and so stays zero.
"""

from typing import NamedTuple

from lexcli.core.arrays import Singles
from lexcli.models.train.agents import HIDDEN, Weights, layer_shapes
from lexcli.models.train.game import Interface
from lexcli.models.train.settings import TrainSettings
from lexcli.simd.lanes import LANES, padded
from lexcli.simd.matrices import matrix, packed, staggered

CHUNK = 64
"""Rows that pass through the networks together: few enough to stay in the processor's cache."""

_NEVER_SAID = -1e30  # The logit of the words that only pad the lexicon.


class Layers(NamedTuple):
    """Weights, or their gradients. The layers that printed agents lack are empty."""

    whole: Singles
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
    """The weights, and what a forward pass over one chunk leaves behind."""

    sees: int
    side: int
    size: int
    words: int
    """`size`, padded."""
    features: int
    """The action head's inputs, padded."""
    discrete: bool
    released: bool
    temperature: float
    weights: Layers
    critic_head: Singles
    """The critic's last two layers multiplied out, as nothing non-linear lies between them."""
    deviation: Singles
    observation: Singles
    sender_hidden: Singles
    noise: Singles
    heard: Singles
    """The logits, then the message in their place, followed by the side input."""
    row_values: Singles
    receiver_hidden: Singles
    policy: Singles
    """The mean action, or the log-probability of each choice."""
    critic_hidden: Singles
    value: Singles


class Backward(NamedTuple):
    """The gradient, and the slopes of the loss against the values of a forward pass."""

    gradient: Layers
    critic_head: Singles
    policy: Singles
    value: Singles
    hidden: Singles
    message: Singles
    sender_words_transposed: Singles
    receiver_hidden_transposed: Singles


def _layers(settings: TrainSettings, interface: Interface) -> Layers:
    words, heard = padded(settings.size), settings.size + interface.side
    released = settings.agents == "released"
    shapes = {
        "sender_hidden": (interface.sees + 1, HIDDEN),
        "sender_words": (HIDDEN + 1, staggered(words)),
        "receiver_hidden": (max(heard + 1, words) * released, HIDDEN),
        "action_head": (interface.actions, (HIDDEN if released else padded(heard)) + LANES),
        "critic_hidden": ((interface.sees + 1) * released, HIDDEN),
        "critic_wide": ((HIDDEN + 1) * released, words),
        "value_head": (1, words + LANES),
        "log_std": (1, padded(interface.actions)),
    }
    flat, layers = packed(shapes)
    return Layers(flat, **layers)


def named_views(layers: Layers, settings: TrainSettings, interface: Interface) -> Weights:
    """The unpadded parts of `layers`, in the names and shapes of `Agents.weights`."""
    views: dict[str, Singles] = {}
    for name, (outputs, inputs) in layer_shapes(settings, interface).items():
        layer = getattr(layers, name)
        if name.endswith("_head"):
            weight, bias = layer[:, :inputs], layer[:, padded(inputs)]
        else:
            weight, bias = layer[:inputs, :outputs].T, layer[inputs, :outputs]
        views |= {f"{name}.weight": weight, f"{name}.bias": bias}
    if not interface.discrete:
        views["log_std"] = layers.log_std[0, : interface.actions]
    return views


def new_network(settings: TrainSettings, interface: Interface, weights: Weights) -> Network:
    layers = _layers(settings, interface)
    layers.sender_words[HIDDEN] = _NEVER_SAID
    for name, view in named_views(layers, settings, interface).items():
        view[:] = weights[name]
    words = padded(settings.size)
    return Network(
        sees=interface.sees,
        side=interface.side,
        size=settings.size,
        words=words,
        features=layers.action_head.shape[1] - LANES,
        discrete=interface.discrete,
        released=settings.agents == "released",
        temperature=settings.temperature,
        weights=layers,
        critic_head=matrix(1, HIDDEN + LANES),
        deviation=matrix(1, interface.actions),
        observation=matrix(CHUNK, interface.observed),
        sender_hidden=matrix(CHUNK, HIDDEN),
        noise=matrix(CHUNK, words),
        heard=matrix(CHUNK, staggered(padded(settings.size + interface.side))),
        row_values=matrix(1, CHUNK),
        receiver_hidden=matrix(CHUNK, HIDDEN),
        policy=matrix(CHUNK, interface.actions),
        critic_hidden=matrix(CHUNK, HIDDEN),
        value=matrix(CHUNK, 1),
    )


def new_backward(settings: TrainSettings, interface: Interface) -> Backward:
    words = padded(settings.size)
    return Backward(
        gradient=_layers(settings, interface),
        critic_head=matrix(1, HIDDEN + LANES),
        policy=matrix(CHUNK, interface.actions),
        value=matrix(CHUNK, 1),
        hidden=matrix(CHUNK, HIDDEN),
        message=matrix(CHUNK, staggered(padded(settings.size + interface.side))),
        sender_words_transposed=matrix(words, HIDDEN),
        receiver_hidden_transposed=matrix(HIDDEN, staggered(words)),
    )
