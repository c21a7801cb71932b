"""A measure against a setting: the one place that decides which runs count, and what x is."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from lexcli.core.arrays import Floats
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
        kept = np.isfinite(x) & np.isfinite(y)
        if not keep_failed and "success_rate" in runs:
            navigating = runs["game"] == "nav" if "game" in runs else np.True_
            kept &= ~navigating | ~(runs["success_rate"].astype(float) < 1)
        if setting == "alpha" and (x[kept] > 0).all():
            return cls("1/alpha", measure, 1 / x[kept], y[kept], int((~kept).sum()), group or {})
        return cls(setting, measure, x[kept], y[kept], int((~kept).sum()), group or {})

    @cached_property
    def correlation(self) -> "Correlation":
        from lexcli.measures.correlation import correlate

        return correlate(self.x, self.y)

    def figures(self) -> Row:
        return {"n": len(self.x), "dropped": self.dropped, **asdict(self.correlation)}

    def why_undefined(self) -> str:
        """Why there is no τ."""
        if len(self.x) < 2:
            hint = ", for an empty cell or for under 100% success (--keep-failed counts those)"
            hint *= bool(self.dropped)
            return (
                f"τ needs two runs, but {len(self.x)} are left and {self.dropped:,} dropped{hint}"
            )
        name, values = (self.setting, self.x) if np.ptp(self.x) == 0 else (self.measure, self.y)
        return f"{name} is constant ({values[0]:g} in all {len(values):,} runs), so there is no τ"

    def smoothed(self) -> tuple[Floats, Floats]:
        """The mean y at each x or, where there are many, over equal stretches of the axis."""
        logarithmic = (self.x > 0).all()
        places = np.log(self.x) if logarithmic else self.x
        values, bins = np.unique(places, return_inverse=True)
        if len(values) > _SMOOTHING_BINS:
            count = min(max(len(places) // 4, 5), _SMOOTHING_BINS)
            edges = np.linspace(values[0], values[-1], count + 1)[1:-1]
            bins = np.unique(np.digitize(places, edges), return_inverse=True)[1]
        sizes = np.bincount(bins)
        centres = np.bincount(bins, places) / sizes
        return np.exp(centres) if logarithmic else centres, np.bincount(bins, self.y) / sizes


def split(runs: Columns, names: Sequence[str]) -> Iterator[tuple[Row, Columns]]:
    """The runs for each combination of these columns' values, in order of first appearance."""
    if not names:
        yield {}, runs
        return
    positions: dict[tuple[object, ...], list[int]] = {}
    for position, key in enumerate(zip(*(runs[name].tolist() for name in names), strict=True)):
        positions.setdefault(tuple(v if v == v else None for v in key), []).append(position)
    for key, members in positions.items():
        part = {name: cells[members] for name, cells in runs.items()}
        yield dict(zip(names, key, strict=True)), part


def describe_mean(values: Floats) -> Row:
    """The mean of the values that are there, with Student's 95% interval."""
    kept = values[np.isfinite(values)]
    row: Row = {"n": len(kept), "dropped": len(values) - len(kept)}
    mean = float(kept.mean()) if len(kept) else None
    if mean is None or len(kept) < 2:
        return row | {"mean": mean, "sd": None, "mean_low": None, "mean_high": None}
    from scipy.special import stdtrit

    sd = float(kept.std(ddof=1)) if np.ptp(kept) else 0.0
    reach = float(stdtrit(len(kept) - 1, 0.975)) * sd / math.sqrt(len(kept))
    return row | {"mean": mean, "sd": sd, "mean_low": mean - reach, "mean_high": mean + reach}
