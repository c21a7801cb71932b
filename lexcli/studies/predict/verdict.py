"""Whether FiLex predicts these runs better than simpler models do, by leave-one-out error."""

import math
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Floats
from lexcli.studies.predict.calibration import Calibration

FEWEST_JUDGED = 6
_MARGIN = 0.9  # To be better is to err at least a tenth less.
_CONVINCING = 0.9


@dataclass(frozen=True)
class Errors:
    """Root-mean-square errors in bits, with each run predicted from the others."""

    error: float
    error_without_filex: float
    error_linear: float | None
    """None where some run is needed to fix a slope."""
    error_mean: float

    @classmethod
    def of(cls, calibration: Calibration) -> "Errors":
        entropies = calibration.entropies

        def error(predictions: Floats) -> float:
            misses = calibration.bound(predictions, calibration.settings) - entropies
            return math.sqrt(np.mean(misses**2))

        constant = np.ones((len(entropies), 1))
        linear = _left_out(np.hstack([constant, np.log(calibration.settings)]), entropies)
        return cls(
            error(calibration.left_out),
            error(calibration.left_out_without_filex()),
            None if linear is None else error(linear),
            error((entropies.sum() - entropies) / (len(entropies) - 1)),
        )

    @property
    def best_plain(self) -> float:
        return min(self.error_mean, math.inf if self.error_linear is None else self.error_linear)


def judge(calibration: Calibration, errors: Errors) -> tuple[str, str]:
    """The outcome, and the verdict that says it in sentences."""
    if len(calibration.entropies) < FEWEST_JUDGED:
        return "too few runs", f"It takes {FEWEST_JUDGED} runs to judge whether FiLex helps."
    plain = "the plain mean" if errors.best_plain == errors.error_mean else "a linear model"
    figures = f"it errs by {errors.error:.2f} bits, and {plain} by {errors.best_plain:.2f}"
    if errors.error >= _MARGIN * errors.best_plain:
        return "no better", f"FiLex is no clear help with these runs: {figures}."
    if errors.error < errors.error_without_filex and calibration.filex_weight > _CONVINCING:
        return "better", f"FiLex helps with these runs: {figures}."
    return "correction only", (
        f"The calibration helps: {figures}. But FiLex's part in that is unclear: the smooth"
        f" correction errs by {errors.error_without_filex:.2f} alone."
    )


def _left_out(design: Floats, outcomes: Floats) -> Floats | None:
    """What least squares on the other rows predicts of each."""
    inverse = np.linalg.pinv(design, rcond=1e-10)
    slack = 1 - (design * inverse.T).sum(1)
    if slack.min() < 1e-9:
        return None
    predictions: Floats = outcomes - (outcomes - design @ (inverse @ outcomes)) / slack
    return predictions
