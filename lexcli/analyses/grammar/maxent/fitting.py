"""Fit a model to the windows of a text, and test it on sentences that the fit has not seen."""

from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from lexcli.analyses.grammar.maxent import flip
from lexcli.analyses.grammar.maxent.counts import Text, Windows, bits_within_classes, smoothed
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.core.arrays import Booleans, Floats, Integers
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, unwatched
from lexcli.core.wording import mention
from lexcli.measures.held_out import held_out_tenth

FLIP_PENALTY = 1e-3
WINDOW_PENALTY_COUNTS = 60
MOST_COUPLINGS = 10**6
MOST_FLIP_CLASSES = 500


@dataclass(frozen=True)
class Fitter:
    """How to fit, with every default resolved."""

    moves: str
    smoothing: float
    penalty: float | None
    """None where the fit has a closed form."""
    jobs: int | None = None
    quick: bool = False
    """Whether spin glasses take the solver for many fits."""

    @classmethod
    def of(
        cls,
        moves: str,
        width: int,
        smoothing: float,
        penalty: float | None,
        pairs: float,
        jobs: int | None = None,
    ) -> Self:
        """Choose the penalty for a corpus of so many pairs, unless it is given."""
        if moves == "swap" and width == 2:
            penalty = None
        elif penalty is None:
            penalty = FLIP_PENALTY if moves == "flip" else WINDOW_PENALTY_COUNTS / pairs
        return cls(moves, smoothing, penalty, jobs)

    def fits(self, classes: int) -> bool:
        return self.moves == "swap" or classes <= MOST_FLIP_CLASSES

    def check_size(self, classes: int, width: int = 2) -> None:
        """Refuse a model that is too large to fit."""
        if not self.fits(classes):
            raise SettingError(
                "moves",
                f"can be flip for up to {MOST_FLIP_CLASSES} symbols, and here are {classes:,}; "
                f"use swap moves or a smaller {mention('vocabulary')}",
            )
        most = int((MOST_COUPLINGS / (width * (width - 1) // 2)) ** 0.5)
        if width > 2 and classes > most:
            raise SettingError(
                "window",
                f"of {width} takes up to {most} classes, and here are {classes:,}; use fewer "
                "classes or words, or a shorter window",
            )

    def pairs(self, counts: Floats, class_sizes: Integers, progress: Progress = unwatched) -> Model:
        """The model of a table of pairs of classes."""
        if self.moves == "swap":
            # The flow of swaps is least where the model equals the data, so no solver is needed.
            return Model(2, 0 - np.log2(smoothed(counts, self.smoothing, class_sizes))[None])
        self.check_size(len(counts))
        assert self.penalty is not None
        fit = flip.fit_pairs(counts, self.penalty, progress, self.quick)
        energies = 0 - np.log2(flip.pair_probabilities(fit.couplings))
        return Model(2, energies[None], fit.converged, fit.iterations, fit.couplings)

    def windows(
        self,
        windows: Windows,
        class_sizes: Integers,
        start: Model | None = None,
        progress: Progress = unwatched,
    ) -> Model:
        """The model of windows of classes. A `start` near the answer saves time."""
        width = windows.width
        chain = self.pairs(windows.pair_counts(width - 2, width - 1), class_sizes, progress)
        if width == 2:
            return chain
        self.check_size(windows.size, width)
        from lexcli.analyses.grammar.maxent.swap import SwapFlow, fit_windows

        assert self.penalty is not None
        prior = _chain_tables(chain.tables[0], width) * np.log(2)
        flow = SwapFlow(windows, prior, self.penalty, self.jobs, progress)
        fit = fit_windows(flow, prior if start is None else start.tables * np.log(2))
        return Model(width, fit.couplings / np.log(2), fit.converged, fit.iterations)


def _chain_tables(energies: Floats, width: int) -> Floats:
    """The couplings of a window that is nothing but a Markov chain of pairs."""
    transitions = energies + np.log2(np.exp2(-energies).sum(axis=1, keepdims=True))
    return np.array(
        [
            (transitions if first else energies) * (second == first + 1)
            for first, second in combinations(range(width), 2)
        ]
    )


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The windows that end in a tenth of the sentences, and those that touch none of them."""

    held: Booleans
    training: Windows
    test: Windows

    @classmethod
    def of(cls, text: Text, width: int) -> Self | None:
        """The same split every time, or None if the text has too few sentences for one."""
        held = held_out_tenth(text.sentence_lengths)
        touching = held[width - 1 :].copy()
        for position in range(width - 1):
            touching |= held[position : position + len(touching)]
        training = Windows.of(text, width, ~touching)
        test = Windows.of(text, width, held[width - 1 :])
        return cls(held, training, test) if len(training.counts) and len(test.counts) else None

    def bits(
        self, fitter: Fitter, labels: Integers, full: Model, progress: Progress = unwatched
    ) -> tuple[float, float]:
        """Held-out bits per symbol with the whole window, and with pairs on the same symbols.

        A symbol costs its class and then its choice within that, so all levels can be compared.
        """
        training, test = self.training.merged(labels), self.test.merged(labels)
        sizes, width = np.bincount(labels), training.width
        # The flow is convex, so a start from the full model changes only the time taken.
        whole = fitter.windows(training, sizes, full, progress)
        pairs = whole
        if width > 2:
            pairs = fitter.pairs(training.pair_counts(width - 2, width - 1), sizes)
        with_window = whole.surprisals(test.states, progress)
        with_pairs = pairs.surprisals(test.states[:, -2:])
        within = bits_within_classes(self.training, labels)[self.test.states[:, -1]]
        choice = np.average(within, weights=self.test.counts)
        return (
            float(np.average(with_window, weights=test.counts) + choice),
            float(np.average(with_pairs, weights=test.counts) + choice),
        )
