"""Run FiLex: many runs in one compiled loop, or one run with its history."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lexcli.core.arrays import Bits, Floats, Integers
from lexcli.core.generator import start
from lexcli.core.kernels import kernel
from lexcli.core.progress import Progress, unwatched
from lexcli.models.filex.measures import entropy_and_diversity, expected_diversity
from lexcli.models.filex.sampling import Urn, draw_block, draw_from_urn
from lexcli.models.filex.schedule import MOST_URN_DRAWS, block_end, checkpoints, urn_iterations
from lexcli.models.filex.settings import FilexSettings

_WORK_PER_SLICE = 30_000_000  # In draws from the urn; under a tenth of a second.
_WORK_PER_BLOCK_WORD = 50


class Runs(NamedTuple):
    """Checked settings and seeds: arrays of one length, with an entry per run."""

    alpha: Floats
    beta: Integers
    size: Integers
    iterations: Integers
    seed: Integers

    @classmethod
    def of(
        cls,
        alpha: ArrayLike,
        beta: ArrayLike,
        size: ArrayLike,
        iterations: ArrayLike,
        seed: ArrayLike,
    ) -> "Runs":
        """Broadcast numbers and arrays against each other."""
        real, *whole = np.broadcast_arrays(np.atleast_1d(alpha), beta, size, iterations, seed)
        return cls(real.astype(np.float64), *(column.astype(np.int64) for column in whole))

    def expected_diversity(self) -> Floats:
        return expected_diversity(self.alpha, self.beta, self.size, self.iterations)


class Outcomes(NamedTuple):
    entropy: Floats
    diversity: Floats
    probabilities: Floats
    """The runs' lexicons one after another, where they were asked for."""


class _State(NamedTuple):
    generator: Bits
    counts: Integers
    urn: Urn
    place: Integers
    """The run in hand, its iterations done (−1 before it starts) and the probabilities stored."""


def simulate(runs: Runs, *, lexicons: bool = False, progress: Progress = unwatched) -> Outcomes:
    """Run each of `runs`. With one size S, `probabilities.reshape(-1, S)` has a row per run."""
    return _simulate(runs, False, lexicons, progress)


def follow(
    settings: FilexSettings, seed: int, *, lexicons: bool = False, progress: Progress = unwatched
) -> tuple[Integers, Outcomes]:
    """The checkpoints of one run, and its outcome at each."""
    stops = checkpoints(settings.iterations)
    runs = Runs.of(settings.alpha, settings.beta, settings.size, stops, seed)
    return stops, _simulate(runs, True, lexicons, progress)


def _simulate(runs: Runs, carry_on: bool, lexicons: bool, progress: Progress) -> Outcomes:
    count = len(runs.seed)
    outcomes = Outcomes(np.empty(count), np.empty(count), np.empty(runs.size.sum() * lexicons))
    words, draws = runs.size.max(), min((runs.beta * runs.iterations).max(), MOST_URN_DRAWS)
    urn = np.empty(words + draws, np.uint32)
    place = np.array([0, -1, 0])
    state = _State(np.empty(1, np.uint64), np.empty(words, np.int64), urn, place)
    while not _run_slice(runs, carry_on, state, outcomes):
        progress(place[0] + max(place[1], 0) / max(runs.iterations[place[0]], 1), count)
    return outcomes


@kernel
def _run_slice(runs: Runs, carry_on: bool, state: _State, outcomes: Outcomes) -> bool:
    """Work for a moment and say whether all is done. With `carry_on`, each run extends the last."""
    run, done, stored = state.place
    work = 0
    while run < len(runs.seed) and work < _WORK_PER_SLICE:
        alpha, beta, size = runs.alpha[run], runs.beta[run], runs.size[run]
        iterations, counts = runs.iterations[run], state.counts[:size]
        if done < 0:
            start(state.generator, runs.seed[run])
            counts[:] = 0
            done = 0
        until = min(urn_iterations(beta, size), iterations)
        if done < until:
            draw_from_urn(state.generator, counts, state.urn, alpha, beta, done, until)
            work += (until - done) * beta
            done = until
        elif done < iterations:
            until = min(block_end(alpha, beta, size, done), iterations)
            draw_block(state.generator, counts, alpha, beta, done, until)
            work += _WORK_PER_BLOCK_WORD * size
            done = until
        if done == iterations:
            starting, draws = alpha * beta / size, beta * iterations
            measured = entropy_and_diversity(counts, starting, draws)
            outcomes.entropy[run], outcomes.diversity[run] = measured
            if len(outcomes.probabilities):
                for count in counts:
                    outcomes.probabilities[stored] = (count + starting) / (draws + alpha * beta)
                    stored += 1
            work += 10 * size
            run += 1
            done = done if carry_on else -1
    state.place[0], state.place[1], state.place[2] = run, done, stored
    return bool(run == len(runs.seed))
