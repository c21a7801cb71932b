"""The laws of a lexicon as plots and in words, each beside random typing."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from lexcli.charts.model import GUIDE, Axis, Chart, Layer, Line, Panels, Plot, Points
from lexcli.core.arrays import Floats, Integers
from lexcli.measures.significance import SIGNIFICANCE
from lexcli.runs.labels import show_p

if TYPE_CHECKING:
    from lexcli.analyses.lexicon.laws import Findings, Laws

_MOST_POINTS = 400
_BINS = 14

LAW_NAMES = {
    "unit": "the laws are of",
    "zipf_alpha": "Zipf's α, the power of the counts",
    "zipf_interval": "  its 95% interval",
    "zipf_xmin": "  the least count that it fits",
    "zipf_plausible": "  a power law is plausible",
    "zipf_alpha_random": "  α of random typing",
    "heaps_exponent": "Heaps' exponent",
    "heaps_exponent_random": "  of random typing",
    "abbreviation_tau": "Kendall's τ of frequency and length",
    "abbreviation_tau_random": "  of random typing",
    "abbreviation_optimality": "optimality Ψ of the lengths",
    "abbreviation_optimality_random": "  Ψ of random typing",
}


def spaced_ranks(count: int) -> Integers:
    """Every rank from 1, or for a large lexicon as many as a log axis can tell apart."""
    if count <= _MOST_POINTS:
        return np.arange(1, count + 1)
    return np.unique(np.geomspace(1, count, _MOST_POINTS).round().astype(np.int64))


def law_charts(laws: Mapping[str, "Laws"]) -> list[Chart]:
    """A chart for each law that applies, with a panel for each corpus if there are several."""
    charts: list[Chart] = []
    for draw in (zipf_plot, heaps_plot, abbreviation_plot):
        drawn = {
            name: draw(each, name if len(laws) == 1 else "corpus") for name, each in laws.items()
        }
        plots = {name: plot for name, plot in drawn.items() if plot}
        if len(laws) == 1:
            charts += plots.values()
        elif plots:
            panels = [replace(plot, title=name) for name, plot in plots.items()]
            charts.append(Panels(next(iter(plots.values())).title, panels))
    return charts


def _beside_control(
    laws: "Laws", name: str, curve: Callable[["Findings"], tuple[ArrayLike, ArrayLike]]
) -> list[Layer]:
    control = [Line(*curve(laws.control), "random typing", 1)] if laws.control else []
    return [*control, Points(*curve(laws.own), name)]


def zipf_plot(laws: "Laws", name: str) -> Plot:
    def at_least(found: "Findings") -> tuple[Integers, Integers]:
        counts = np.sort(found.counts)
        shown = np.unique(counts[-spaced_ranks(len(counts))])
        return shown, len(counts) - np.searchsorted(counts, shown)

    layers = _beside_control(laws, name, at_least)
    if zipf := laws.own.zipf:
        counts = np.geomspace(zipf.xmin, laws.own.counts.max(), 30)
        fitted = zipf.at_least(counts)
        layers.append(Line(counts[fitted > 0.5], fitted[fitted > 0.5], "fitted power law", GUIDE))
    axes = Axis("count", log=True), Axis(f"{laws.unit} ≥ count", log=True)
    return Plot("Zipf's law", *axes, layers)


def heaps_plot(laws: "Laws", name: str) -> Plot:
    axes = Axis(f"{laws.unit} drawn", log=True), Axis(f"distinct {laws.unit}", log=True)
    return Plot("Heaps' law", *axes, _beside_control(laws, name, lambda each: each.heaps_curve()))


def abbreviation_plot(laws: "Laws", name: str) -> Plot | None:
    if laws.own.abbreviation is None or laws.own.abbreviation.tau is None:
        return None
    length = "letters" if laws.unit == "words" else "symbols"
    axes = Axis("count", log=True), Axis(f"mean length, {length}")
    return Plot("The law of abbreviation", *axes, _beside_control(laws, name, _mean_lengths))


def _mean_lengths(found: "Findings") -> tuple[Floats, Floats]:
    """The typical count and the mean length of the forms in each band of counts."""
    logs = np.log(found.counts)
    bands = (logs / (logs.max() or 1) * (_BINS - 0.5)).astype(np.int64)
    sizes = np.bincount(bands)
    count, length = (
        np.bincount(bands, each)[sizes > 0] / sizes[sizes > 0] for each in (logs, found.lengths)
    )
    return np.exp(count), length


def describe_laws(laws: "Laws") -> list[str]:
    sentences = [describe_zipf(laws), describe_heaps(laws), describe_abbreviation(laws)]
    if laws.control and laws.control.tokens < laws.own.tokens:
        sentences.append(f"Random typing stops at {laws.control.tokens:,} {laws.unit}.")
    return sentences


def describe_zipf(laws: "Laws") -> str:
    from lexcli.analyses.lexicon.zipf import LEAST_P

    if (zipf := laws.own.zipf) is None:
        return f"The {laws.unit} have too few different counts to fit Zipf's law."
    tail = f"the {zipf.words:,} {laws.unit} with a count of {zipf.xmin:,} or more"
    falls = f"frequency falls as rank to the power {1 / (zipf.alpha - 1):.2f}"
    if zipf.undecided and zipf.plausible is None:
        return (
            f"Whether a power law fits is undecided, as p = {zipf.p_value:.2g} is too near "
            f"{LEAST_P}. In the best fit, to {tail}, {falls}."
        )
    if zipf.p_value < LEAST_P and not zipf.undecided:
        return (
            f"An exact power law is rejected (p = {zipf.p_value:.2g}). In the best fit, to {tail}, "
            f"{falls}."
        )
    if zipf.plausible is None:
        return f"Zipf's law cannot be judged: the best fit covers only {tail}."
    if not zipf.plausible:
        return f"Zipf's law is not borne out: it fits only {tail}, which span under a factor of 10."
    typed = laws.control and laws.control.zipf and laws.control.zipf.plausible
    also = " Random typing passes too." if typed else ""
    return f"A power law is plausible for {tail} (p = {zipf.p_value:.2g}): {falls}.{also}"


def describe_heaps(laws: "Laws") -> str:
    own, control = laws.own.heaps_exponent, laws.control.heaps_exponent if laws.control else None
    if own is None:
        return f"There are too few {laws.unit} for Heaps' exponent."
    typed = "" if control is None else f", and {10**control:.1f} times in random typing"
    return f"The whole text has {10**own:.1f} times the distinct {laws.unit} of a tenth{typed}."


def describe_abbreviation(laws: "Laws") -> str:
    own, control = laws.own.abbreviation, laws.control and laws.control.abbreviation
    if own is None:
        return "These symbols have no spelling, so there is no length and no random typing."
    if own.tau is None or own.p_value is None:
        return f"Abbreviation is undefined, as the {laws.unit} have one length or one count."
    finding = "are shorter" if own.tau < 0 else "are longer"
    if own.p_value > SIGNIFICANCE:
        finding = "are not clearly shorter or longer"
    typed = ""
    if control and control.optimality is not None:
        typed = (
            f" That is Ψ = {own.optimality:.2f}, where random typing has {control.optimality:.2f}."
        )
    chance = show_p(own.p_value, "= ")
    return (
        f"Commoner {laws.unit} {finding} (p {chance}). The mean length is {own.length:.2f}, "
        f"against {own.length_chance:.2f} by chance and {own.length_least:.2f} at best.{typed}"
    )
