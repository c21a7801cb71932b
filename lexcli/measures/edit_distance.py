"""Edit distances between all the pairs of many messages.

The distance is Myers's bit-parallel one (1999), in Hyyrö's form (2003): a column of the usual table
is kept as two bit masks, of the places where it rises and where it falls. Words have 16 bits, so
that one vector instruction serves 16 pairs. To that end a message meets a whole *tile* of others.

Messages are rows of symbols from 0, with −1 after the end. Each pair gets a *code*,
(sum of the lengths) · (width + 1) + edits, from which its scaled distance follows.
"""

from typing import Any

import numpy as np

from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel, step

COPIES = 4  # Of each counter, so that neighbouring pairs do not wait on the same one.
_WORD = 16
_VECTORS = 32
_STEPS_AT_ONCE = 2**28


def scaled_distances(codes: Integers, width: int) -> Floats:
    """The edits over the mean length. Two empty messages are at distance 0."""
    lengths, edits = np.divmod(codes, width + 1)
    return np.asarray(2 * edits / np.maximum(lengths, 1))


def code_count(width: int) -> int:
    return (2 * width + 1) * (width + 1)


def steps_per_pair(width: int) -> int:
    return width * -(-width // _WORD)


def plan_tiles(rows: int, block: int, width: int) -> list[Integers]:
    """Cover the pairs within each block of rows, in batches of about a tenth of a second.

    In each row of a batch, the messages from `low` to `high` meet the tile from `start` to `stop`.
    """
    size = min(512, max(_VECTORS, 2**14 // (width + 1) // _VECTORS * _VECTORS))
    steps = steps_per_pair(width) + 8
    most = max(size, _STEPS_AT_ONCE // (steps * size))
    tiles = np.array(
        [
            (low, min(low + most, stop), start, stop)
            for first in range(0, rows, block)
            for start in range(first, first + block, size)
            for stop in [min(start + size, first + block)]
            for low in range(first, stop, most)
        ]
    )
    work = np.cumsum((tiles[:, 1] - tiles[:, 0]) * (tiles[:, 3] - tiles[:, 2]) * steps)
    return np.split(tiles, np.flatnonzero(np.diff(work // _STEPS_AT_ONCE)) + 1)


@kernel
def count_pairs(
    messages: Any, attributes: Any, counts: Integers, tiles: Integers, histogram: Integers
) -> None:
    """Add each pair to the flattened histogram[code, attributes that differ, copy].

    `attributes` has a row for each attribute.
    """
    levels = np.uint32(len(attributes) + 1)
    for t in range(len(tiles)):
        low, high, start, stop = tiles[t, 0], tiles[t, 1], tiles[t, 2], tiles[t, 3]
        tile = _prepare(messages, start, stop)
        cells, size, offset = tile[-1], np.uint64(stop - start), np.uint64(start)
        for i in range(low, high):
            later = np.uint64(max(0, i + 1 - start))
            _encode(messages, i, later, tile)
            for j in range(later, size):
                cells[j] = cells[j] * levels * np.uint32(COPIES) + np.uint32(j) % np.uint32(COPIES)
            for a in range(len(attributes)):
                own = attributes[a, i]
                for j in range(later, size):
                    cells[j] += np.uint32(COPIES if attributes[a, offset + j] != own else 0)
            weight = counts[i]
            for j in range(later, size):
                histogram[cells[j]] += weight * counts[offset + j]


@kernel
def list_pairs(messages: Any, tiles: Integers, block: int, codes: Any) -> None:
    """Write each pair's code, block after block, in the order of SciPy's `pdist`."""
    for t in range(len(tiles)):
        low, high, start, stop = tiles[t, 0], tiles[t, 1], tiles[t, 2], tiles[t, 3]
        tile = _prepare(messages, start, stop)
        for i in range(low, high):
            later = max(0, i + 1 - start)
            _encode(messages, i, np.uint64(later), tile)
            row = i % block
            before = (i - row) * (block - 1) // 2 + row * block - row * (row + 1) // 2
            for j in range(later, stop - start):
                codes[np.uint64(before + start + j - i - 1)] = tile[-1][np.uint64(j)]


@step
def _prepare(messages: Any, start: int, stop: int) -> Any:
    """The masks of where each symbol stands in each message of a tile, and room to work."""
    size, width = -(-(stop - start) // _VECTORS) * _VECTORS, messages.shape[1]
    lengths = np.zeros(size, np.uint16)
    top = 0
    for j in range(stop - start):
        while lengths[j] < width and messages[start + j, lengths[j]] >= 0:
            top = max(top, messages[start + j, lengths[j]])
            lengths[j] += 1
    # Only the tile's own symbols get masks. Slot 0 matches nothing, and the last symbol is unused.
    slots, used, longest = np.zeros(top + 2, np.int32), 1, 0
    for j in range(stop - start):
        longest = max(longest, lengths[j])
        for place in range(lengths[j]):
            if slots[messages[start + j, place]] == 0:
                slots[messages[start + j, place]] = used
                used += 1
    words = -(-longest // _WORD)
    matches, filled = np.zeros((words * used, size), np.uint16), np.zeros((words, size), np.uint16)
    for j in range(stop - start):
        for place in range(lengths[j]):
            word, bit = place // _WORD, 1 << place % _WORD
            matches[slots[messages[start + j, place]] * words + word, j] |= bit
            filled[word, j] |= bit
    rises, falls = np.zeros(size, np.uint16), np.zeros(size, np.uint16)
    # Row 0 holds what enters the first word, where the table's top row always rises.
    carries = np.zeros((2, 2 * width + 1, size), np.uint16)
    carries[0, 0] = 1
    return slots, matches, filled, lengths, rises, falls, carries, np.zeros(size, np.uint32)


@step
def _encode(messages: Any, i: int, later: Any, tile: Any) -> None:
    """Put the codes of message i with the tile's messages, from `later` on, in its last array."""
    slots, matches, filled, lengths, rises, falls, carries, codes = tile
    u16, words, width, length = np.uint16, len(filled), messages.shape[1], 0
    while length < width and messages[i, length] >= 0:
        length += 1
    low, size = later - later % np.uint64(_VECTORS), np.uint64(len(codes))
    for j in range(low, size):
        codes[j] = (np.uint32(length) + lengths[j]) * np.uint32(width + 1) + np.uint32(length)
    for word in range(words):
        for j in range(low, size):
            rises[j], falls[j] = 0xFFFF, 0
        for place in range(length):
            slot = np.uint64(slots[min(messages[i, place], len(slots) - 1)] * words + word)
            above = np.uint64(1 + 2 * place + (word - 1) % 2 if word else 0)
            below = np.uint64(1 + 2 * place + word % 2)
            for j in range(low, size):
                rising, falling = carries[0, above, j], carries[1, above, j]
                rise, fall, match = rises[j], falls[j], u16(matches[slot, j] | falling)
                level = u16((u16((match & rise) + rise) ^ rise) | match | fall)
                up, down = u16(fall | ~(level | rise)), u16(level & rise)
                carries[0, below, j], carries[1, below, j] = up >> 15, down >> 15
                up, down = u16(up << 1 | rising), u16(down << 1 | falling)
                rises[j], falls[j] = down | ~(level | up), up & level
        for j in range(low, size):
            within = filled[word, j]
            codes[j] += np.int16(_ones(u16(rises[j] & within)) - _ones(u16(falls[j] & within)))


@step
def _ones(bits: Any) -> Any:
    bits = np.uint16(bits - (bits >> 1 & 0x5555))
    bits = np.uint16((bits & 0x3333) + (bits >> 2 & 0x3333))
    bits = np.uint16(np.uint16(bits + (bits >> 4)) & 0x0F0F)
    return np.int16(np.uint16(bits * 0x0101) >> 8)
