"""A measure against a setting: the one place that decides which runs count, and what x is."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexcli.core.arrays import Floats, Integers
from lexcli.core.plurals import counted
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.measures.significance import SIGNIFICANCE
from lexcli.runs.mean_charts import suits_log
from lexcli.runs.means import Estimate, estimate, is_rate, welch
from lexcli.runs.system import Columns
from lexcli.tables.table import Row

if TYPE_CHECKING:
    from lexcli.measures.correlation import Correlation

_SMOOTHING_BINS = 16


@dataclass(frozen=True, eq=False)
class Trend:
    setting: str
    measure: str
    x: Floats
    """The setting's values, or for α those of 1/α, which the paper pairs with the learning rate."""
    y: Floats
    dropped: int
    group: Row = field(default_factory=dict)
    """The other settings that set these runs apart from the rest."""
    failed: int = 0
    """Those of the dropped runs that have values, but failed at nav."""

    @classmethod
    def of(
        cls,
        runs: Columns,
        setting: str,
        measure: str = "entropy",
        *,
        keep_failed: bool = False,
        group: Row | None = None,
    ) -> "Trend":
        """Drop runs with an empty cell and, as the paper does, those that fail at nav."""
        x, y = runs[setting].astype(float), runs[measure].astype(float)
        filled, failed = ~np.isnan(x) & ~np.isnan(y), np.zeros(len(x), bool)
        if not keep_failed and measure != "success_rate" and {"game", "success_rate"} <= set(runs):
            failed = filled & (runs["game"] == "nav") & (runs["success_rate"].astype(float) < 1)
        if setting == "alpha" and not (x < 0).any():
            with np.errstate(divide="ignore", over="ignore"):  # τ only ranks, so ∞ does no harm.
                setting, x = "1/alpha", 1 / abs(x)
        kept = filled & ~failed
        dropped = len(x) - int(kept.sum())
        return cls(setting, measure, x[kept], y[kept], dropped, group or {}, int(failed.sum()))

    @cached_property
    def correlation(self) -> "Correlation":
        from lexcli.measures.correlation import correlate

        return correlate(self.x, self.y)

    def figures(self) -> Row:
        return {"n": len(self.x), "dropped": self.dropped, **asdict(self.correlation)}

    @property
    def has_tau(self) -> bool:
        return all((values != values[:1]).any() for values in (self.x, self.y))

    def why_undefined(self) -> str:
        """Why there is no τ."""
        if len(self.x) < 2:
            cause = ", for an empty cell" if self.dropped else ""
            if self.failed:
                cause = f", for under 100% success ({mention('keep_failed', True)} counts those)"
            return f"τ needs two runs, but has {len(self.x)}, with {self.dropped:,} dropped{cause}"
        is_x = (self.x == self.x[0]).all()
        name, values = (self.setting, self.x) if is_x else (self.measure, self.y)
        return f"{name} is constant ({values[0]:g} in all {len(values):,} runs), so there is no τ"

    @cached_property
    def is_repeated(self) -> bool:
        """Whether the runs are repeats at a few values of x."""
        return 0 < 2 * len(np.unique(self.x)) <= min(len(self.x), 2 * _SMOOTHING_BINS)

    @cached_property
    def smoothed(self) -> tuple[Floats, Estimate]:
        """The mean y at each x or, where there are many, over equal stretches of the axis."""
        shown = np.isfinite(self.x) & np.isfinite(self.y)
        x, y = self.x[shown], self.y[shown]
        centres = np.unique(x)
        bins: Integers = np.searchsorted(centres, x)
        if len(centres) > _SMOOTHING_BINS:
            log = suits_log(x)
            places = np.log(x) if log else x
            count = min(max(len(x) // 4, 5), _SMOOTHING_BINS)
            edges = np.linspace(places.min(), places.max(), count + 1)[1:-1]
            bins = np.unique(np.digitize(places, edges), return_inverse=True)[1]
            centres = np.bincount(bins, places) / np.bincount(bins)
            centres = np.exp(centres) if log else centres
        return centres, estimate(bins, y, is_rate(self.measure, y))

    @cached_property
    def turn(self) -> Row:
        """A peak or trough, which τ cannot show: a mean that stands clear of both ends' means."""
        centres, means = self.smoothed
        inner, found = np.arange(1, len(centres) - 1), {"turn": None, "turn_at": None}
        if not len(inner):
            return found
        # A t test is stricter than a z test, which spares most sweeps the loading of SciPy.
        with np.errstate(all="ignore"):
            mean, variance = means.mean, means.sd**2 / means.n
            z = [(mean - mean[end]) / np.sqrt(variance + variance[end]) for end in (0, -1)]
        if not ((z[0] * z[1] > 0) & (np.abs(z).min(axis=0) > 1.9)).any():
            return found
        ends = [welch(means.take(inner), means.take(np.full_like(inner, end))) for end in (0, -1)]
        # Each inner point is a chance to be wrong (Bonferroni), and both ends must agree.
        clear = np.maximum(*(end.p_value for end in ends)) * len(inner) < SIGNIFICANCE
        clear &= np.sign(ends[0].difference) == np.sign(ends[1].difference)
        if not clear.any():
            return found
        depths = np.minimum(*(abs(end.difference) for end in ends))
        sign = np.sign(ends[0].difference[np.argmax(np.where(clear, depths, -1))])
        place = float(centres[np.argmax(sign * means.mean)])
        return {"turn": "peak" if sign > 0 else "trough", "turn_at": place}


def note_failed(trends: Iterable[Trend]) -> None:
    if failed := sum(trend.failed for trend in trends):
        notes.warning(
            f"τ leaves out {counted(failed, 'nav run')} under 100% success, as the"
            f" paper does; {mention('keep_failed', True)} counts them."
        )
