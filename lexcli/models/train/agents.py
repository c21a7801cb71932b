"""The sender, receiver and critic as plain weights, whichever engine trains them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Singles
from lexcli.core.seeds import derive_seed
from lexcli.models.train.game import Interface
from lexcli.models.train.settings import TrainSettings

HIDDEN = 32

Weights = Mapping[str, Singles]
"""Each layer's `NAME.weight` (outputs × inputs) and `NAME.bias`, and `log_std` if continuous."""

_HEAD_GAINS = {"action_head": 0.01, "value_head": 1.0}


@dataclass(frozen=True, eq=False)
class Agents:
    """A pair of agents and their critic, with all that it took to make them."""

    settings: TrainSettings
    seed: int
    steps_taken: int
    interface: Interface
    weights: Weights

    def __repr__(self) -> str:
        game = self.settings.env or self.settings.game
        return f"<Agents of {game}, seed {self.seed}, after {self.steps_taken:,} steps>"


class Diverged(ArithmeticError):
    """Training reached numbers that are not finite."""

    def __init__(self, steps_taken: int) -> None:
        super().__init__(f"training diverged within {steps_taken:,} steps")
        self.steps_taken = steps_taken


def layer_shapes(settings: TrainSettings, interface: Interface) -> dict[str, tuple[int, int]]:
    """The outputs and inputs of each layer. The receiver hears the message, then its side input."""
    size, heard = settings.size, settings.size + interface.side
    sender = {"sender_hidden": (HIDDEN, interface.sees), "sender_words": (size, HIDDEN)}
    if settings.agents == "printed":
        return sender | {"action_head": (interface.actions, heard), "value_head": (1, size)}
    return sender | {
        "receiver_hidden": (HIDDEN, heard),
        "action_head": (interface.actions, HIDDEN),
        "critic_hidden": (HIDDEN, interface.sees),
        "critic_wide": (size, HIDDEN),
        "value_head": (1, size),
    }


def weight_shapes(settings: TrainSettings, interface: Interface) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {}
    for name, (outputs, inputs) in layer_shapes(settings, interface).items():
        shapes |= {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}
    return shapes if interface.discrete else shapes | {"log_std": (interface.actions,)}


def initial_weights(settings: TrainSettings, interface: Interface, seed: int) -> Weights:
    """Orthogonal weights as Stable-Baselines3 draws them, or for printed agents PyTorch's own."""
    random = np.random.default_rng(derive_seed(seed, "weights"))
    weights = {
        name: np.zeros(shape, np.float32)
        for name, shape in weight_shapes(settings, interface).items()
    }
    for name, shape in layer_shapes(settings, interface).items():
        weight, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        if settings.agents == "printed":
            bound = 1 / math.sqrt(shape[1])
            weight[:] = random.uniform(-bound, bound, shape)
            bias[:] = random.uniform(-bound, bound, shape[0])
        else:
            tall = weight if shape[0] >= shape[1] else weight.T
            basis, triangle = np.linalg.qr(random.standard_normal(tall.shape))
            tall[:] = _HEAD_GAINS.get(name, math.sqrt(2)) * basis * np.sign(triangle.diagonal())
    return weights
