"""A language's topsim: over every pair of rows, or past a size over a sample of pairs."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from lexcli.analyses.meaning.language import Deal, Language
from lexcli.analyses.meaning.settings import EXACT_LISTED_ROWS, EXACT_ROWS
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress
from lexcli.core.workers import map_threads
from lexcli.measures.edit_distance import scaled_distances, steps_per_pair
from lexcli.measures.topsim import PairDistances, is_countable, pair_codes, pair_distances, recount

SAMPLES = 10
MOST_LISTED_ROWS = 10_000
_STUDENT = 2.262  # The 97.5th percentile, with SAMPLES − 1 degrees of freedom.
_LEAST_BLOCK = 64
_PROFILE_POINTS = 16
_SHUFFLED_PAIRS, _FEWEST_PAIRS = 2**20, 2**13
_SAMPLED_OVER_SHUFFLED = 4


@dataclass(frozen=True, eq=False)
class Topography:
    topsim: float | None
    interval: tuple[float, float] | None
    """Where pairs were sampled."""
    profile: Floats
    """Rows of a distance between meanings, and the mean and s.d. of that between messages."""


def measure_topography(
    language: Language, exact_rows: int | None, seed: int, jobs: int, progress: Progress
) -> Topography:
    countable, distinct = _is_countable(language), len(language.counts)
    if distinct <= (exact_rows or (EXACT_ROWS if countable else EXACT_LISTED_ROWS)):
        if not countable and distinct > MOST_LISTED_ROWS:
            raise SettingError(
                "exact_rows",
                f"can be at most {MOST_LISTED_ROWS:,} for real meanings or very long messages, "
                "as their pairs must all be kept in memory",
            )
        points = language.attributes.points[language.meaning_numbers]
        distances = pair_distances(language.messages, points, language.counts, None, jobs, progress)
        return Topography(distances.correlation(), None, _profile(distances))

    def sample(number: int, _: Progress) -> tuple[float | None, Floats | None]:
        random = np.random.default_rng([seed, number])
        pairs = _SAMPLED_OVER_SHUFFLED * _pairs_in_a_shuffle(language)
        distances = _sampled_pairs(language, *_draw(language, pairs, random))
        return distances.correlation(), None if number else _profile(distances)

    values, profiles = zip(*map_threads(sample, range(SAMPLES), jobs, progress), strict=True)
    if None in values:
        return Topography(None, None, profiles[0])
    mean, margin = float(np.mean(values)), _STUDENT * float(np.std(values, ddof=1)) / SAMPLES**0.5
    return Topography(mean, (max(-1.0, mean - margin), min(1.0, mean + margin)), profiles[0])


def topsim_of_deals(language: Language, seed: int) -> Callable[[Deal], float | None]:
    """topsim for the test against chance. A large language takes one sample of pairs for all deals.

    The test stays exact, as the language and its shuffles are treated alike.
    """
    countable, pairs = _is_countable(language), _pairs_in_a_shuffle(language)
    distinct = len(language.counts)
    if countable and math.comb(distinct, 2) <= pairs:
        return _with_fixed_messages(language, None, distinct)
    places, block = _draw(language, pairs, np.random.default_rng(seed))
    if countable and np.ptp(language.meaning_counts) == 0:  # Then no deal changes a row's count.
        return _with_fixed_messages(language, Deal.actual(language).rows_at(places), block)
    if countable:
        return lambda deal: _sampled_pairs(language, places, block, deal).correlation()
    # Every deal has the same meanings at these places, so their distances are ranked only once.
    ranked = _sampled_pairs(language, places, block)
    return lambda deal: replace(
        ranked, codes=pair_codes(language.messages[deal.rows_at(places)], block)
    ).correlation()


def _with_fixed_messages(
    language: Language, sample: Integers | None, block: int
) -> Callable[[Deal], float | None]:
    """Every deal compares the same messages, so their edit distances are found only once."""
    rows = np.arange(len(language.counts)) if sample is None else sample
    codes = pair_codes(language.messages[rows], block).astype(np.uint32)

    def measure(deal: Deal) -> float | None:
        counts = deal.counts if sample is None else np.ones(len(rows), np.int64)
        meanings = language.attributes.values[deal.meaning_numbers[rows]]
        return recount(codes, language.messages.shape[1], meanings, counts, block).correlation()

    return measure


def _pairs_in_a_shuffle(language: Language) -> int:
    """Fewer where each costs more: for long messages, many attributes, or pairs that are listed."""
    steps = max(steps_per_pair(language.messages.shape[1]), len(language.attributes.names) // 2)
    cost = max(steps // 8, 1 if _is_countable(language) else 4)
    return max(_FEWEST_PAIRS, _SHUFFLED_PAIRS // cost)


def _is_countable(language: Language) -> bool:
    return is_countable(language.messages, language.attributes.points)


def _draw(language: Language, pairs: int, random: np.random.Generator) -> tuple[Integers, int]:
    """Random places among the rows, and a size of block with about so many pairs within blocks.

    Many rows with few partners each tell more than few rows with many.
    """
    block = min(language.size, max(_LEAST_BLOCK, 2 * pairs // language.size + 1))
    count = min(language.size, 2 * pairs // max(1, block - 1)) // block * block
    return random.choice(language.size, count, replace=False), block


def _sampled_pairs(
    language: Language, places: Integers, block: int, deal: Deal | None = None
) -> PairDistances:
    deal = deal or Deal.actual(language)
    rows = deal.rows_at(places)
    points = language.attributes.points[deal.meaning_numbers[rows]]
    return pair_distances(language.messages[rows], points, np.ones(len(rows), np.int64), block)


def _profile(distances: PairDistances) -> Floats:
    """Whole distances between meanings stand alone, and others are grouped by their quantiles."""
    apart, weights = distances.meanings, distances.weights
    if (apart % 1).any() or apart.max() > 4 * _PROFILE_POINTS:
        groups = ((distances.meaning_ranks / weights.sum() + 0.5) * _PROFILE_POINTS).astype(int)
    else:
        groups = apart.astype(int)
    scaled = scaled_distances(distances.codes, distances.width)
    masses = np.bincount(groups, weights)
    x, mean, square = (
        np.bincount(groups, weights * values)[masses > 0] / masses[masses > 0]
        for values in (apart, scaled, scaled**2)
    )
    return np.array([x, mean, np.sqrt(np.maximum(square - mean**2, 0))])
