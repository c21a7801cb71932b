"""Fit FiLex's β to word counts, and judge whether FiLex could have made them.

The model: FiLex makes a lexicon, and the corpus's tokens are independent draws from it. A lexicon's
profile is the square roots of its words' shares, sorted. Their sum, the evenness, grows with β.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lexcli.analyses.lexicon.settings import SIZE_LIMIT, HeldSettings
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, unwatched
from lexcli.core.seeds import SEED_LIMIT, derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.significance import CONFIDENCE, p_value
from lexcli.models.filex.simulation import Runs, simulate

_TAIL = round((1 - CONFIDENCE) / 2, 10)
_LADDER = sorted({min(round(1.25**rung), 10**9) for rung in range(94)})
_SCOUTS = 4
_MOST_CELLS = 20_000_000
_DRAWS_PER_TOKEN = 100  # Beyond β = this × tokens, sampling noise hides FiLex's own.


@dataclass(frozen=True, eq=False)
class FilexFit:
    """β is infinite where nothing fits better than the limit, a lexicon of equally likely words."""

    alpha: float
    size: int
    iterations: int
    simulations: int
    beta: float
    beta_low: float | None
    beta_high: float | None
    """The ends of the 95% interval; None if the counts rule out every β."""
    p_value: float
    """How often FiLex's own lexicons lie as far from their fit as this one does."""
    band: Floats
    """The 2.5%, 50% and 97.5% points of the simulated count at each rank; shape (3, S)."""

    @property
    def plausible(self) -> bool:
        """Whether FiLex could have made the lexicon, at the 5% level."""
        return self.p_value > 2 * _TAIL and self.beta_low is not None

    def columns(self) -> dict[str, Any]:
        names = ("alpha", "size", "iterations", "simulations", "beta", "beta_low", "beta_high")
        return {name: getattr(self, name) for name in (*names, "p_value", "plausible")}


@dataclass(frozen=True)
class _Trial:
    """What is kept of the simulations at one β."""

    evenness: Floats
    mean_profile: Floats

    def quantile(self, level: float) -> float:
        # Weibull's positions make the chance of a new draw falling below it exactly `level`.
        return float(np.quantile(self.evenness, level, method="weibull"))


class _Simulator:
    def __init__(
        self,
        held: HeldSettings,
        size: int,
        tokens: int,
        seed: int,
        jobs: int | None,
        progress: Progress,
    ) -> None:
        self.held, self.size, self.tokens = held, size, tokens
        self.runs = held.simulations or (399 if size <= 1000 else 99)
        self.trials: dict[float, _Trial] = {}
        self._seed, self._jobs, self._progress = seed, jobs, progress

    def profiles(self, beta: float, runs: int) -> Floats:
        """The profiles of simulated corpora; shape (runs, S)."""
        batch = max(1, min(50, 5000 // self.size))
        profiles = np.empty((runs, self.size))

        def fill(first: int, check: Progress) -> None:
            random = np.random.default_rng(derive_seed(self._seed, beta, first))
            count = min(batch, runs - first)
            shares = np.full((count, self.size), 1 / self.size)
            if beta < math.inf:
                seeds = random.integers(SEED_LIMIT, size=count)
                planned = Runs.of(self.held.alpha, beta, self.size, self.held.iterations, seeds)
                shares = simulate(planned, lexicons=True, progress=check).probabilities
                shares = shares.reshape(count, self.size)
            counts = random.multinomial(self.tokens, shares / shares.sum(axis=1, keepdims=True))
            profiles[first : first + count] = _profile(counts)

        map_threads(fill, range(0, runs, batch), self._jobs, lambda *_: self._progress(0, 0))
        return profiles

    def record(self, beta: float) -> Floats:
        profiles = self.profiles(beta, self.runs)
        self.trials[beta] = _Trial(profiles.sum(axis=1), profiles.mean(axis=0))
        return profiles

    def quantile(self, beta: float, level: float) -> float:
        if beta not in self.trials:
            self.record(beta)
        return self.trials[beta].quantile(level)


def fit_filex(
    counts: Integers,
    held: HeldSettings,
    seed: int,
    jobs: int | None = None,
    progress: Progress = unwatched,
) -> FilexFit:
    """Fit β to the positive `counts`, with α, S and N held."""
    size = _choose_size(len(counts), held)
    simulator = _Simulator(held, size, int(counts.sum()), seed, jobs, progress)
    if simulator.runs * size > _MOST_CELLS:
        raise SettingError("simulations", f"can be at most {_MOST_CELLS // size} at S = {size}")
    observed = _profile(np.pad(counts, (0, size - len(counts)))[np.newaxis])
    beta, low, high = _estimate(simulator, float(observed.sum(axis=1)[0]))

    simulated = simulator.record(beta)
    trials = list(simulator.trials.values())
    p = p_value(_misfit(observed, trials)[0], _misfit(simulated, trials), tolerance=0)
    band = np.quantile(simulated, [_TAIL, 0.5, 1 - _TAIL], axis=0) ** 2 * simulator.tokens
    return FilexFit(held.alpha, size, held.iterations, simulator.runs, beta, low, high, p, band)


def _choose_size(seen: int, held: HeldSettings) -> int:
    if seen > SIZE_LIMIT:
        raise SettingError("fit", f"takes at most {SIZE_LIMIT:,} distinct words, not {seen:,}")
    if held.size is None and seen < 2:
        raise SettingError("size", "is needed, since the corpus uses a single word")
    if held.size is not None and held.size < seen:
        raise SettingError("size", f"is {held.size}, but the corpus has {seen} distinct words")
    return held.size or seen


def _profile(counts: Integers) -> Floats:
    shares: Floats = -np.sort(-counts, axis=1) / counts.sum(axis=1, keepdims=True)
    return np.sqrt(shares)


def _estimate(simulator: _Simulator, evenness: float) -> tuple[float, float | None, float | None]:
    """The β whose median evenness is the observed one, and all those that make it unremarkable."""
    ladder = _LADDER[: bisect_left(_LADDER, _DRAWS_PER_TOKEN * simulator.tokens) + 1]
    # A few runs at each β find the neighbourhood; a corpus as even as the limit needs none.
    target = min(evenness, simulator.quantile(math.inf, _TAIL))
    start = _first(
        lambda rung: simulator.profiles(ladder[rung], _SCOUTS).sum() / _SCOUTS >= target,
        0,
        len(ladder),
    )

    def crossing(level: float, strictly: bool = False) -> float:
        """The β at which this quantile of evenness reaches the observed; 0 if it starts above."""

        def reached(beta: float) -> bool:
            found = simulator.quantile(beta, level)
            return found > evenness if strictly else found >= evenness

        if not reached(math.inf):
            return math.inf
        rung = _first(lambda rung: reached(ladder[rung]), start, len(ladder))
        if rung == 0:
            return 0
        if rung == len(ladder):
            return math.inf if strictly else ladder[-1]
        below, above = ladder[rung - 1 : rung + 1]
        ends = [simulator.quantile(beta, level) for beta in (below, above)]
        return round(float(np.exp(np.interp(evenness, ends, np.log([below, above])))), 6)

    low, best, high = crossing(1 - _TAIL), crossing(0.5), crossing(_TAIL, strictly=True)
    beta = best if best == math.inf else max(1, round(best))
    if low == math.inf or high == 0:
        return beta, None, None
    top = high if high == math.inf else math.floor(high)
    return beta, min(max(1, math.ceil(low)), beta), max(top, beta)


def _first(holds: Callable[[int], bool], near: int, count: int) -> int:
    """The first of `count` rungs that holds, trying few that are far from `near`: they cost."""
    below, above, rung, stride = -1, count, min(near, count - 1), 1
    while below < rung < above:
        if holds(rung):
            above, rung = rung, rung - stride
        else:
            below, rung = rung, rung + stride
        stride = min(2 * stride, 8)
    return bisect_left(range(count), True, below + 1, above, key=holds)


def _misfit(profiles: Floats, trials: list[_Trial]) -> Floats:
    """Each profile's squared distance from the mean profile at its own fitted β."""
    trials = sorted(trials, key=lambda trial: trial.quantile(0.5))
    medians = [trial.quantile(0.5) for trial in trials]
    places = np.interp(profiles.sum(axis=1), medians, np.arange(len(trials)))
    distances = []
    for profile, place in zip(profiles, places, strict=True):
        below, above = (trials[end(place)].mean_profile for end in (math.floor, math.ceil))
        distances.append(np.square(profile - below - place % 1 * (above - below)).sum())
    return np.array(distances)
