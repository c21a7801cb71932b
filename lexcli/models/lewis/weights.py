"""The agents' weights, under the names and in the shapes of the PyTorch model's `state_dict`."""

import math
from collections.abc import Mapping

import numpy as np

from lexcli.core.arrays import Singles
from lexcli.core.seeds import derive_seed
from lexcli.models.lewis.settings import LewisSettings

Weights = Mapping[str, Singles]


def linear_layers(settings: LewisSettings, features: int) -> dict[str, tuple[int, int]]:
    """The outputs and inputs of each linear layer, with {} for "weight" or "bias" in its name."""
    hidden, embedding = settings.hidden, settings.embedding
    return {
        "sender.see.{}": (hidden, features),
        "sender.cell.{}_ih": (3 * hidden, embedding),
        "sender.cell.{}_hh": (3 * hidden, hidden),
        "sender.choose.{}": (settings.choices, hidden),
        "receiver.read.{}_ih_l0": (3 * hidden, embedding),
        "receiver.read.{}_hh_l0": (3 * hidden, hidden),
        "task.head.{}": (features, hidden)
        if settings.task == "reconstruct"
        else (hidden, features),
    }


def is_gates(layer: str) -> bool:
    """Whether a layer's outputs are a GRU's three gates."""
    return "{}_" in layer


def weight_shapes(settings: LewisSettings, features: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {
        "sender.start": (settings.embedding,),
        "sender.embed.weight": (settings.choices, settings.embedding),
        "receiver.embed.weight": (settings.size + 1, settings.embedding),
    }
    for layer, shape in linear_layers(settings, features).items():
        shapes |= {layer.format("weight"): shape, layer.format("bias"): shape[:1]}
    return shapes


def initial_weights(settings: LewisSettings, features: int, seed: int) -> Weights:
    """Weights from the distributions that PyTorch draws them from."""
    random = np.random.default_rng(derive_seed(seed, "weights"))
    bounds = {
        layer.format(part): 1 / math.sqrt(settings.hidden if is_gates(layer) else inputs)
        for layer, (_, inputs) in linear_layers(settings, features).items()
        for part in ("weight", "bias")
    }
    weights = {
        name: random.uniform(-bounds[name], bounds[name], shape)
        if name in bounds
        else random.normal(0, 0.01 if name == "sender.start" else 1, shape)
        for name, shape in weight_shapes(settings, features).items()
    }
    return {name: values.astype(np.float32) for name, values in weights.items()}
