"""Topographic similarity: do like meanings have like messages?

It is Spearman's ρ, over pairs of rows, between the distance of the meanings and the edit distance
of the messages over their mean length. `messages` is a matrix of symbols from 0, with −1 after each
message's end. Whole-number `meanings` are compared by Hamming distance, and floats by Euclidean.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lexcli.core.arrays import Floats, Integers
from lexcli.core.kernels import kernel
from lexcli.core.progress import Progress, unwatched
from lexcli.core.workers import map_threads
from lexcli.measures.distinct import number_rows, number_values
from lexcli.measures.edit_distance import (
    COPIES,
    code_count,
    count_pairs,
    list_pairs,
    plan_tiles,
    scaled_distances,
)

_MOST_CELLS = 2**20


@dataclass(frozen=True, eq=False)
class PairDistances:
    """Kinds of pair: the code of the messages' distance, the meanings' distance, and how many."""

    codes: NDArray[Any]
    meanings: Floats
    weights: Floats
    meaning_ranks: Floats
    """Less their mean."""
    width: int

    def correlation(self) -> float | None:
        """Spearman's ρ, or None where either distance is constant."""
        weighted = self.weights * self.meaning_ranks
        masses, moments = np.bincount(self.codes, self.weights), np.bincount(self.codes, weighted)
        seen = np.flatnonzero(masses)
        ranks = centred_ranks(scaled_distances(seen, self.width), masses[seen])
        spread = float((masses[seen] * ranks**2).sum() * (weighted * self.meaning_ranks).sum())
        if spread == 0:
            return None
        return min(1.0, max(-1.0, float((moments[seen] * ranks).sum()) / math.sqrt(spread)))


def topsim(
    messages: ArrayLike, meanings: ArrayLike, counts: ArrayLike | None = None
) -> float | None:
    """The exact value, with each row repeated `counts` times. None where it is undefined."""
    said, meant = np.asarray(messages), np.asarray(meanings)
    if len(said) == 0:
        return None
    if meant.dtype.kind != "f":
        meant = number_values(meant)
    numbers, rows = number_rows(np.column_stack([said, meant]))
    repeats = np.bincount(numbers, None if counts is None else np.asarray(counts))
    return pair_distances(said[rows], meant[rows], repeats.astype(np.int64)).correlation()


def centred_ranks(values: Floats, weights: NDArray[Any]) -> Floats:
    """The average ranks of values that are repeated `weights` times, less their mean."""
    _, levels = np.unique(values, return_inverse=True)
    masses = np.bincount(levels, weights)
    below = np.cumsum(masses)
    return np.asarray((below - masses / 2 - below[-1:] / 2)[levels])


def is_countable(messages: NDArray[Any], meanings: NDArray[Any]) -> bool:
    """Whether the distances take so few values that pairs can be counted, and need no list."""
    cells = code_count(messages.shape[1]) * (meanings.shape[1] + 1)
    return meanings.dtype.kind != "f" and cells <= _MOST_CELLS


def pair_distances(
    messages: NDArray[Any],
    meanings: NDArray[Any],
    counts: Integers,
    block: int | None = None,
    jobs: int = 1,
    progress: Progress = unwatched,
) -> PairDistances:
    """Every pair of rows, or only those within each whole `block` of consecutive rows."""
    messages, block = np.ascontiguousarray(messages, np.int32), block or len(messages)
    if is_countable(messages, meanings):
        joint = _count(messages, meanings, counts, block, jobs, progress)
        return _tabulate(joint, meanings.shape[1] + 1, counts, messages.shape[1])
    codes = pair_codes(messages, block, progress)
    return _ranked(codes, *_list(meanings, counts, block), counts, messages.shape[1])


def recount(
    codes: NDArray[Any], width: int, meanings: Integers, counts: Integers, block: int
) -> PairDistances:
    """As `pair_distances`, from the messages' `pair_codes`, which serve for any meanings."""
    levels = meanings.shape[1] + 1
    joint = np.zeros(code_count(width) * levels, np.int64)
    _recount(codes[1:], np.ascontiguousarray(meanings.T, np.int32), counts, block, joint)
    return _tabulate(joint, levels, counts, width)


@kernel
def _recount(codes: Any, attributes: Any, counts: Integers, block: int, joint: Integers) -> None:
    cells, levels, listed = np.empty(block, np.uint32), np.uint32(len(attributes) + 1), np.uint64(0)
    for row in range(len(counts)):
        after, others = np.uint64(row + 1), np.uint64(block - 1 - row % block)
        for k in range(others):
            cells[k] = codes[listed + k] * levels
        for a in range(len(attributes)):
            own = attributes[a, row]
            for k in range(others):
                cells[k] += attributes[a, after + k] != own
        count = counts[row]
        for k in range(others):
            joint[cells[k]] += count * counts[after + k]
        listed += others


def _tabulate(joint: Integers, levels: int, counts: Integers, width: int) -> PairDistances:
    cells = np.append(0, np.flatnonzero(joint[1:]) + 1)
    codes, distances = np.divmod(cells, levels)
    return _ranked(codes, distances.astype(float), joint[cells].astype(float), counts, width)


def _ranked(
    codes: NDArray[Any], distances: Floats, weights: Floats, counts: Integers, width: int
) -> PairDistances:
    weights[0] += (counts * (counts - 1.0)).sum() / 2  # The pairs among the copies of one row.
    return PairDistances(codes, distances, weights, centred_ranks(distances, weights), width)


def pair_codes(messages: NDArray[Any], block: int, progress: Progress = unwatched) -> Integers:
    """The code of each listed pair. The list starts with a place for the pairs of copies."""
    codes = np.zeros(1 + len(messages) * (block - 1) // 2, np.int64)
    messages = np.ascontiguousarray(messages, np.int32)
    batches = plan_tiles(len(messages), block, messages.shape[1])
    for done, batch in enumerate(batches):
        progress(done, len(batches))
        list_pairs(messages, batch, block, codes[1:])
    return codes


def _list(meanings: NDArray[Any], counts: Integers, block: int) -> tuple[Floats, Floats]:
    from scipy.spatial.distance import pdist

    real, upper = meanings.dtype.kind == "f", ~np.tri(block, dtype=bool)
    distances = [
        pdist(part) if real else np.rint(pdist(part, "hamming") * meanings.shape[1])
        for part in meanings.reshape(-1, block, meanings.shape[1])
    ]
    weights = [np.outer(part, part)[upper] for part in counts.reshape(-1, block)]
    return np.concatenate([[0.0], *distances]), np.concatenate([[0.0], *weights])


def _count(
    messages: NDArray[Any],
    meanings: NDArray[Any],
    counts: Integers,
    block: int,
    jobs: int,
    progress: Progress,
) -> Integers:
    width, levels = messages.shape[1], meanings.shape[1] + 1
    attributes = np.ascontiguousarray(meanings.T, np.int32)
    batches = plan_tiles(len(messages), block, width)
    done: list[None] = []

    def count(share: int, advance: Progress) -> Integers:
        histogram = np.zeros(code_count(width) * levels * COPIES, np.int64)
        for batch in batches[share::jobs]:
            count_pairs(messages, attributes, counts, batch, histogram)
            done.append(None)
            advance(len(done), len(batches))
        return np.asarray(histogram.reshape(-1, COPIES).sum(axis=1))

    jobs = min(jobs, len(batches))
    if jobs == 1:
        return count(0, progress)
    shares = map_threads(count, range(jobs), jobs, lambda *_: progress(len(done), len(batches)))
    return np.asarray(np.sum(shares, axis=0))
