"""The shapes and first weights of the sender, receiver and critic, whichever engine trains them."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from lexcli.core.arrays import Singles
from lexcli.models.train.game import Interface

Weights = Mapping[str, Singles]
"""Each layer's `NAME.weight` (outputs × inputs) and `NAME.bias`, and `log_std` if continuous."""

_HEAD_GAINS = {"action_head": 0.01, "value_head": 1.0}


class Design(NamedTuple):
    interface: Interface
    size: int
    hidden: int
    released: bool
    """Whether the networks are those of the paper's code, or those printed in it."""
    temperature: float

    @property
    def receiver_inputs(self) -> int:
        """The message, then the receiver's own view."""
        return self.size + self.interface.side

    @property
    def layer_shapes(self) -> dict[str, tuple[int, int]]:
        """The outputs and inputs of each layer."""
        size, hidden, heard = self.size, self.hidden, self.receiver_inputs
        sees, outputs = self.interface.sees, self.interface.outputs
        sender = {"sender_hidden": (hidden, sees), "sender_words": (size, hidden)}
        if not self.released:
            return sender | {"action_head": (outputs, heard), "value_head": (1, size)}
        return sender | {
            "receiver_hidden": (hidden, heard),
            "action_head": (outputs, hidden),
            "critic_hidden": (hidden, sees),
            "critic_wide": (size, hidden),
            "value_head": (1, size),
        }

    @property
    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        shapes: dict[str, tuple[int, ...]] = {}
        for name, (outputs, inputs) in self.layer_shapes.items():
            shapes |= {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}
        return shapes if self.interface.choices else shapes | {"log_std": (self.interface.actions,)}

    def initial_weights(self, seed: int) -> Weights:
        """Orthogonal as Stable-Baselines3 draws them, or for printed agents PyTorch's own."""
        random = np.random.default_rng(seed)
        weights = {name: np.zeros(shape, np.float32) for name, shape in self.weight_shapes.items()}
        for name, shape in self.layer_shapes.items():
            weight, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
            if self.released:
                tall = weight if shape[0] >= shape[1] else weight.T
                basis, triangle = np.linalg.qr(random.standard_normal(tall.shape))
                tall[:] = _HEAD_GAINS.get(name, math.sqrt(2)) * basis * np.sign(triangle.diagonal())
            else:
                bound = 1 / math.sqrt(shape[1])
                weight[:] = random.uniform(-bound, bound, shape)
                bias[:] = random.uniform(-bound, bound, shape[0])
        return weights
