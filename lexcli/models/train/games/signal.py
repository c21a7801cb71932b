"""Signalling: the sender sees one of two objects, and the receiver, who sees both, picks it."""

import numpy as np

from lexcli.core.arrays import Bits, Floats, Integers, Singles
from lexcli.core.generator import below, normal
from lexcli.models.train.game import LOST, WON, Game, Interface

FEATURES = 5
CLASSES = 2**FEATURES
MEAN = 3.0  # Each bit of an object's class puts one feature's mean at plus or minus this.
TARGET = 0


def reset(state: Floats, observation: Singles, generator: Bits) -> None:
    first = below(generator, CLASSES)
    second = (first + 1 + below(generator, CLASSES - 1)) % CLASSES
    state[TARGET] = target = below(generator, 2)
    for feature in range(FEATURES):
        for place, kind in enumerate((first, second)):
            mean = MEAN if kind >> feature & 1 else -MEAN
            observation[(1 + place) * FEATURES + feature] = mean + normal(generator)
        observation[feature] = observation[(1 + target) * FEATURES + feature]


def step(
    state: Floats, observation: Singles, action: Singles, generator: Bits
) -> tuple[float, int]:
    return (1.0, WON) if action[0] == state[TARGET] else (0.0, LOST)


def likeliest_class(observations: Singles) -> Integers:
    classes: Integers = (observations[:, :FEATURES] > 0) @ (1 << np.arange(FEATURES))
    return classes


def game() -> Game:
    interface = Interface(sees=FEATURES, side=2 * FEATURES, choices=(2,))
    return Game(interface, reset, step, state=[0], meaning=likeliest_class)
