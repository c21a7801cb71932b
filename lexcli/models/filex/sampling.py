"""Two exact ways to run FiLex iterations on `counts`, each word's number of draws so far.

A word's weight is α/S + count/β. So in iteration n (from 0), a draw is a uniform word with
probability α/(α + n), and otherwise repeats a uniformly chosen draw of an earlier iteration.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Bits, Floats, Integers
from lexcli.core.generator import GOLDEN, scramble, uniform
from lexcli.core.kernels import step
from lexcli.models.filex.binomial import binomial

Urn = NDArray[np.uint32]

_ONE = np.float64(1).view(np.uint64)


@step
def draw_from_urn(
    generator: Bits, counts: Integers, urn: Urn, alpha: float, beta: int, done: int, until: int
) -> None:
    """Run iterations `done` to `until` draw by draw, at O(1) a draw.

    The urn holds each word once and then every draw, so any draw is a copy of one place in it.
    """
    size = len(counts)
    if done == 0:
        for word in range(size):
            urn[word] = word
    fresh = urn[size + done * beta : size + until * beta]
    _choose_places(generator, fresh, alpha, beta, size, done * beta)
    for draw in range(len(fresh)):
        word = urn[fresh[draw]]
        fresh[draw] = word
        counts[word] += 1


@step
def _choose_places(
    generator: Bits, places: Urn, alpha: float, beta: int, size: int, first: int
) -> None:
    """The place that each draw copies. That depends on no word, so the loop runs on vectors."""
    counter = generator[0]
    starting_mass = alpha * beta
    words_per_mass, iterations_per_draw, last_word = size / starting_mass, 1 / beta, size - 1.0
    for draw in range(len(places)):
        counter += GOLDEN
        # 52 random bits under the exponent of 1.0 make a number in [1, 2).
        share = np.uint64(scramble(counter) >> np.uint64(12) | _ONE).view(np.float64) - 1
        earlier = np.floor((np.int32(first + draw) + 0.5) * iterations_per_draw) * beta
        place = share * (starting_mass + earlier)
        word = (place - earlier) * words_per_mass
        word = word if word < last_word else last_word
        places[draw] = np.int32(np.floor(place) + size if place < earlier else word)
    generator[0] = counter


@step
def draw_block(
    generator: Bits, counts: Integers, alpha: float, beta: int, done: int, until: int
) -> None:
    """Run iterations `done` to `until` at once, in O(S) plus the repeats within the block.

    A draw that does not repeat one of the block's own follows the weights as they stood at the
    block's start. Such draws need no word until something repeats them, so all that are never
    repeated form one multinomial. A block of one iteration is just that multinomial.
    """
    size = len(counts)
    starting_weight = alpha * beta / size
    cumulative = np.empty(size)
    drawn = 0
    for word in range(size):
        drawn += counts[word]
        cumulative[word] = drawn + (word + 1) * starting_weight

    named = _name_repeats(generator, cumulative, beta, until - done)
    unnamed = (until - done) * beta - len(named)
    for word in range(size - 1, 0, -1):
        chance = min((counts[word] + starting_weight) / cumulative[word], 1.0)
        share = binomial(generator, unnamed, chance)
        counts[word] += share
        unnamed -= share
    counts[0] += unnamed
    for word in named:
        counts[word] += 1


@step
def _name_repeats(generator: Bits, cumulative: Floats, beta: int, iterations: int) -> list[int]:
    """The words of a block's draws that repeat, or are repeated by, another of its draws."""
    named = [0 for _ in range(0)]  # This is how numba learns the type of an empty list.
    if iterations == 1:
        return named
    mass = cumulative[-1]
    # Leap between candidates at the last iteration's rate of repeats, then thin to each one's own.
    most_earlier = (iterations - 1) * beta
    rate = most_earlier / (mass + most_earlier)
    draws_per_leap = 1 / math.log1p(-rate)
    draw, iteration_end, earlier, named_earlier = beta - 1, 0, 0, 0
    while True:
        leap = math.log(1 - uniform(generator)) * draws_per_leap
        if leap >= iterations * beta - draw - 1:
            return named
        draw += int(leap) + 1
        if draw >= iteration_end:
            earlier = draw - draw % beta
            iteration_end, named_earlier = earlier + beta, len(named)
        place = uniform(generator) * rate * (mass + earlier)
        if place < named_earlier:
            named.append(named[int(place)])
        elif place < earlier:
            word = _search(cumulative, uniform(generator) * mass)
            named.append(word)
            # The repeated draw joins those of earlier iterations, at the front of the list.
            named.append(named[named_earlier])
            named[named_earlier] = word
            named_earlier += 1


@step
def _search(cumulative: Floats, place: float) -> Any:
    """The first word whose cumulative weight exceeds `place`, with no branch to mispredict."""
    first, span = np.uint64(0), np.uint64(len(cumulative))
    while span > 1:
        half = span >> np.uint64(1)
        first += half * np.uint64(cumulative[first + half - np.uint64(1)] <= place)
        span -= half
    return np.int64(first)
