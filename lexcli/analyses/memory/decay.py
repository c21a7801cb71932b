"""Information against distance, beside what sampling alone and a chain of pairs would give."""

import math
from dataclasses import dataclass

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Text, mutual_information
from lexcli.analyses.memory.pairs import measure_pairs
from lexcli.analyses.memory.settings import FEWEST_SHUFFLES, MOST_SHUFFLES, MemorySettings
from lexcli.analyses.memory.stream import Stream
from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.progress import Progress
from lexcli.core.workers import map_threads
from lexcli.corpus.shuffling import shuffled
from lexcli.measures.significance import SIGNIFICANCE

_EVERY_UP_TO = 100
_PER_DECADE = 25
_SHUFFLED_SYMBOLS = 2 * 10**7
_NOTHING = 1e-12
_SPARSE = 0.02


@dataclass(frozen=True, eq=False)
class Decay:
    """A value for each distance that has pairs, in bits."""

    distances: Integers
    pairs: Integers
    information: Floats
    floor: Floats
    floor_low: Floats
    floor_high: Floats
    threshold: Floats
    """What the information must pass to stand clear of the floor."""
    chain: Floats
    shuffles: int

    @property
    def clear(self) -> Booleans:
        return self.information > self.threshold

    @property
    def excess(self) -> Floats:
        return self.information - self.floor

    @property
    def reach(self) -> int:
        """The greatest distance that stands clear, or 0."""
        return int(self.distances[self.clear].max(initial=0))


def measure_decay(
    stream: Stream, settings: MemorySettings, seed: int, jobs: int, progress: Progress
) -> Decay:
    longest = int(np.diff(stream.spans).max())
    distances = _distances(min(settings.max_distance, longest - 1))
    affordable = _SHUFFLED_SYMBOLS // (len(stream.series) + 4 * stream.size**2)
    shuffles = settings.shuffles or min(MOST_SHUFFLES, max(FEWEST_SHUFFLES, affordable))

    def measure(copy: int, check: Progress) -> Floats:
        """Copy 0 is the corpus, and −1 its chain of pairs."""
        if copy < 0:
            return _chain(stream, distances, check)
        series = stream.series
        if copy:
            series = shuffled(series, stream.end, stream.files[:-1], [seed, copy])
        return measure_pairs(series, stream.size, stream.spans, distances, check)

    chain, *measured = map_threads(measure, range(-1, shuffles + 1), jobs, progress)
    copies = np.array(measured)
    (pairs, information, returns), floors = copies[0], copies[1:, 1]
    floor = floors.mean(axis=0)
    low, high = np.quantile(
        floors, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2], axis=0, method="weibull"
    )
    persistence = returns - copies[1:, 2].mean(axis=0)
    margin = _margin(distances, pairs, information - floor, floors, persistence)
    counted = pairs.astype(np.int64)
    return Decay(distances, counted, information, floor, low, high, floor + margin, chain, shuffles)


def _distances(greatest: int) -> Integers:
    near = np.arange(1, min(greatest, _EVERY_UP_TO) + 1)
    steps = math.ceil(_PER_DECADE * math.log10(max(1, greatest / _EVERY_UP_TO)))
    far = np.geomspace(greatest, _EVERY_UP_TO, steps, endpoint=False).round().astype(np.int64)
    return np.union1d(near, far)


def _margin(
    distances: Integers, pairs: Floats, excess: Floats, floors: Floats, persistence: Floats
) -> Floats:
    """How far sampling alone can lift any of the distances above the floor.

    2·ln 2·pairs·information is a sum of χ² terms. Symbols that persist make a text's pairs
    dependent, as a shuffle's are not, which by Bartlett's formula adds Σ persistence² over the
    shorter lags to the sum's mean, and weights its terms. The tail bound is that of Laurent and
    Massart (2000).
    """
    unit, lags = 2 * math.log(2) * pairs, 2 * np.diff(distances, prepend=0) * pairs / pairs[0]
    terms = lags * np.array([persistence**2, 2 * math.log(2) * np.maximum(excess, 0)])
    added, correlations = np.cumsum(terms, axis=1) - terms
    weight = 1 + np.minimum(added, correlations)
    variances = floors.var(axis=0, ddof=1) * unit**2
    # Few shuffles can give a variance that is too low by chance, so others' sets a least value.
    variances = np.maximum(variances, np.median(variances)) + 2 * added * (weight + 1)
    surprise = math.log(max(len(distances), _EVERY_UP_TO) / SIGNIFICANCE)
    return np.asarray((added + np.sqrt(2 * variances * surprise) + 2 * weight * surprise) / unit)


def _chain(stream: Stream, distances: Integers, progress: Progress) -> Floats:
    """The exact information of the Markov chain that has the corpus's neighbouring pairs."""
    joint = Text(stream.series, stream.size, stream.end, stream.files[:-1]).pair_counts()
    transitions = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1)
    if stream.within:  # A path that meets an end is lost, so the rows add up to less than 1.
        for table in (joint, transitions):
            table[stream.end] = table[:, stream.end] = 0
    curve, step = np.zeros(len(distances)), transitions
    if np.count_nonzero(transitions) < _SPARSE * transitions.size:
        from scipy.sparse import csr_array

        step = csr_array(transitions)
    for index, gap in enumerate(np.diff(distances, prepend=1).tolist()):
        if gap:
            joint = joint @ (step if gap == 1 else np.linalg.matrix_power(transitions, gap))
        if not joint.any() or (information := mutual_information(joint)) < _NOTHING:
            break
        curve[index], joint = information, joint / joint.sum()
        progress(index, len(distances))
    return curve
