"""The laws of Zipf, Heaps and abbreviation, beside what random typing makes of them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple, Self

import numpy as np
from scipy.special import gammaln

from lexcli.analyses.lexicon.draws import Counted
from lexcli.analyses.lexicon.random_typing import Forms, forms_of, type_at_random
from lexcli.analyses.lexicon.zipf import Spectrum, Zipf, fit_zipf
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.core.seeds import derive_seed
from lexcli.core.workers import map_threads
from lexcli.measures.correlation import correlate
from lexcli.tables.table import Row

_CURVE_POINTS = 40
_MOST_FOR_GAMMA = 10**9
_OF_CONTROL = (
    "zipf_alpha",
    "zipf_plausible",
    "heaps_exponent",
    "abbreviation_tau",
    "abbreviation_optimality",
)


@dataclass(frozen=True)
class Abbreviation:
    """Whether common forms are short, in the measures of Petrini and others (2022)."""

    tau: float | None
    p_value: float | None
    length: float
    length_chance: float
    """The mean length if lengths were dealt to the forms at random."""
    length_least: float
    """The mean length if the shortest went to the commonest."""

    @classmethod
    def of(cls, counts: Integers, lengths: Integers) -> Self:
        found = correlate(counts.astype(np.float64), lengths.astype(np.float64), interval=False)
        shares = counts / counts.sum()
        least = np.sort(shares)[::-1] @ np.sort(lengths)
        return cls(found.tau, found.p_value, *map(float, (shares @ lengths, lengths.mean(), least)))

    @classmethod
    def mean(cls, samples: Sequence[Self]) -> Self:
        """With the median p-value."""
        taus = [each.tau for each in samples if each.tau is not None]
        ps = [each.p_value for each in samples if each.p_value is not None]
        lengths = [(each.length, each.length_chance, each.length_least) for each in samples]
        tau, p = fmean(taus) if taus else None, median(ps) if ps else None
        return cls(tau, p, *np.mean(lengths, axis=0).tolist())

    @property
    def optimality(self) -> float | None:
        """Ψ: 0 for lengths as by chance, and 1 for the shortest possible."""
        if self.tau is None:
            return None
        return (self.length_chance - self.length) / (self.length_chance - self.length_least)


def expected_types(counts: Integers, sizes: Integers) -> Floats:
    """Heaps' curve: the mean number of types among so many tokens, drawn without replacement."""
    values, types = np.unique(counts, return_counts=True)
    total, drawn = float(counts.sum()), sizes[:, np.newaxis].astype(np.float64)
    # A type said c times is missed with the chance C(total − c, n) / C(total, n).
    if total <= _MOST_FOR_GAMMA:
        others = total - values + 1
        missed = gammaln(others) - gammaln(np.maximum(others - drawn, 0))
        missed += gammaln(total - drawn + 1) - gammaln(total + 1)
    else:  # There gammaln has too few digits, and the ratio is as good as a power.
        with np.errstate(divide="ignore"):
            missed = np.minimum(values, drawn) * np.log1p(-np.maximum(values, drawn) / total)
    return np.asarray(-np.expm1(missed) @ types)


def _heaps_exponent(counts: Integers) -> float | None:
    """The slope of the curve, in logarithms, from a tenth of the tokens to all of them."""
    tokens = int(counts.sum())
    if not (tenth := tokens // 10):
        return None
    growth = len(counts) / expected_types(counts, np.array([tenth]))[0]
    return max(0.0, math.log(growth) / math.log(tokens / tenth))


class _Sample(NamedTuple):
    spectrum: Spectrum
    heaps_exponent: float | None
    abbreviation: Abbreviation | None
    forms: Forms | None
    """Kept only for the sample that is plotted."""

    @classmethod
    def of(cls, forms: Forms, plotted: bool) -> Self:
        counts, lengths = forms.counts, forms.lengths
        brevity = None if lengths is None else Abbreviation.of(counts, lengths)
        return cls(
            Spectrum.of(counts), _heaps_exponent(counts), brevity, forms if plotted else None
        )


@dataclass(frozen=True, eq=False)
class Findings:
    """The three laws in a text or, as means, in its samples. The arrays are of the first."""

    counts: Integers
    lengths: Integers | None
    zipf: Zipf | None
    heaps_exponent: float | None
    abbreviation: Abbreviation | None

    @classmethod
    def of(
        cls, samples: Sequence[_Sample], seed: int, jobs: int | None, progress: Progress
    ) -> Self:
        first = samples[0].forms
        assert first is not None
        heaps = [each.heaps_exponent for each in samples if each.heaps_exponent is not None]
        brevity = [each.abbreviation for each in samples if each.abbreviation]
        return cls(
            first.counts,
            first.lengths,
            fit_zipf([each.spectrum for each in samples], seed, jobs, progress),
            fmean(heaps) if heaps else None,
            Abbreviation.mean(brevity) if brevity else None,
        )

    @property
    def tokens(self) -> int:
        return int(self.counts.sum())

    def heaps_curve(self) -> tuple[Integers, Floats]:
        sizes = np.unique(np.geomspace(1, self.tokens, _CURVE_POINTS).round().astype(np.int64))
        sizes[-1] = self.tokens
        return sizes, expected_types(self.counts, sizes)

    def columns(self) -> Row:
        zipf = ("alpha", "alpha_low", "alpha_high", "xmin", "words", "p_value", "plausible")
        brevity = ("tau", "p_value", "length", "length_chance", "length_least", "optimality")
        return {
            **{f"zipf_{name}": getattr(self.zipf, name, None) for name in zipf},
            "heaps_exponent": self.heaps_exponent,
            **{f"abbreviation_{name}": getattr(self.abbreviation, name, None) for name in brevity},
        }


@dataclass(frozen=True, eq=False)
class Laws:
    unit: str
    own: Findings
    control: Findings | None
    """Random typing with the corpus's letters; None where words are not spelled, as tags."""

    @classmethod
    def of(
        cls,
        draw: Callable[[int], Counted],
        draws: int,
        unit: str,
        seed: int,
        jobs: int | None,
        progress: Progress,
    ) -> Self:
        """The laws in the samples of these numbers, each with its own random typing."""

        def measure(number: int, _: Progress) -> list[_Sample]:
            forms = forms_of(draw(number), unit)
            typed = type_at_random(forms, derive_seed(seed, "typing", number))
            return [_Sample.of(each, number == 0) for each in (forms, typed) if each]

        measured = map_threads(measure, range(draws), jobs, progress)
        own = Findings.of([each[0] for each in measured], derive_seed(seed, "zipf"), jobs, progress)
        if len(measured[0]) == 1:
            return cls(unit, own, None)
        typed = [each[1] for each in measured if each[1:]]
        return cls(unit, own, Findings.of(typed, derive_seed(seed, "control"), jobs, progress))

    def columns(self) -> Row:
        control = self.control.columns() if self.control else {}
        return {
            "unit": self.unit,
            **self.own.columns(),
            "tokens_random": self.control and self.control.tokens,
            **{f"{name}_random": control.get(name) for name in _OF_CONTROL},
        }
