"""The chart of Pareto fronts, and their view."""

from collections.abc import Iterator

import numpy as np

from lexcli.analyses.pareto.analysis import Analysis
from lexcli.analyses.pareto.front import Front
from lexcli.analyses.pareto.pareto import Pareto
from lexcli.analyses.pareto.phases import FIRST_ORDER, SECOND_ORDER, STRAIGHT
from lexcli.analyses.pareto.search import fronts
from lexcli.analyses.pareto.verdict import describe_fronts, notable_grammars, verdict
from lexcli.charts.model import GUIDE, Axis, Labels, Layer, Line, Plot, Points
from lexcli.charts.view import View
from lexcli.core.arrays import Floats
from lexcli.tables.table import Table

SEARCH, DENDROGRAM, OWN, SHUFFLED, CHOSEN = range(5)
LABEL_DROP = 0.15
"""Names of features go beneath the dendrogram's points, by this share of the plot's height."""
_FEATURE_NAMES = {FIRST_ORDER: "1st order", SECOND_ORDER: "2nd order", STRAIGHT: "straight"}


def front_plot(result: Pareto, chosen: int | None = None, shuffled: bool = False) -> Plot:
    """The paper's Figure 3b, or information against classes, with several corpora overlaid.

    For one corpus, `chosen` marks an index of its best front, and `shuffled` adds that control.
    """
    analyses, normalised = result.analyses, result.normalised
    if len(analyses) == 1:
        layers = list(_detailed(analyses[0], chosen, shuffled))
    else:
        layers = [
            layer
            for style, analysis in enumerate(analyses)
            for layer in _overlaid(analysis, style, normalised)
        ]
    name = f": {analyses[0].corpus.name}" if len(analyses) == 1 else ""
    if normalised:
        name = ", normalised as the alphabets differ"
    if analyses[0].settings.objectives == "information":
        kept = "share of the information kept" if normalised else "information kept, bits"
        return Plot(f"Information bottleneck{name}", Axis("classes", log=True), Axis(kept), layers)
    unit = "0 at the finest grammar, 1 at the coarsest" if normalised else "bits per pair"
    entropy = "entropy S, normalised" if normalised else "entropy S, bits per pair"
    return Plot(f"Energy-entropy front{name}", Axis(f"energy E, {unit}"), Axis(entropy), layers)


def _coordinates(analysis: Analysis, front: Front, normalised: bool = False) -> Floats:
    if front.information is not None:
        whole = (analysis.summary["information"] or 1) if normalised else 1
        return np.array([front.classes, front.information / whole])
    return _plane(front.points.normalised(analysis.bound) if normalised else front.points)


def _plane(points: fronts.Points) -> Floats:
    return np.array([points.energy, points.entropy])


def _detailed(analysis: Analysis, chosen: int | None, shuffled: bool) -> Iterator[Layer]:
    best, straightness = analysis.front, analysis.controls and analysis.controls.straightness
    if best.information is None:
        x, y = _plane(analysis.bound)
        yield Line(x, y, "Boltzmann bound", GUIDE)
    if shuffled and straightness:
        control = straightness.shuffled_front
        x, y = _plane(control[control.front])
        yield Line(x, y, "shuffled", SHUFFLED)
    if search := analysis.fronts.get("search"):
        x, y = _coordinates(analysis, search)[:, search.optimal]
        yield Line(x, y, "searched front", SEARCH)
    if dendrogram := analysis.fronts.get("dendrogram"):
        x, y = _coordinates(analysis, dendrogram)
        optimal = dendrogram.optimal
        if not optimal.all():
            yield Points(x[~optimal], y[~optimal], "dominated", GUIDE, prominent=True)
        yield Points(x[optimal], y[optimal], "dendrogram", DENDROGRAM, prominent=len(x) <= 100)
    places = _coordinates(analysis, best)
    if best.features:
        middles = [places[:, [each.first, each.last]].mean(axis=1) for each in best.features]
        x, y = np.transpose(middles)
        y -= LABEL_DROP * np.ptp(places[1])
        yield Labels(
            x, y.clip(places[1].min()), texts=[_FEATURE_NAMES[each.kind] for each in best.features]
        )
    if analysis.own:
        x, y = _coordinates(analysis, analysis.own)
        yield Points(x, y, "your partition", OWN, prominent=True)
    if chosen is not None:
        x, y = places[:, [chosen]]
        yield Points(x, y, f"chosen: {best.classes[chosen]} classes", CHOSEN, prominent=True)


def _overlaid(analysis: Analysis, style: int, normalised: bool) -> Iterator[Layer]:
    """One colour for each corpus: a line for its best front, and points for its dendrogram."""
    best, name = analysis.front, analysis.corpus.name
    if best.information is None:
        bound = analysis.bound.normalised(analysis.bound) if normalised else analysis.bound
        x, y = _plane(bound)
        yield Line(x, y, "" if style else "Boltzmann bounds", GUIDE)
    x, y = _coordinates(analysis, best, normalised)[:, best.optimal]
    yield Line(x[x.argsort()], y[x.argsort()], name, style)
    if dendrogram := analysis.fronts.get("dendrogram"):
        x, y = _coordinates(analysis, dendrogram, normalised)
        yield Points(x, y, "its dendrogram", style)
    if analysis.own:
        x, y = _coordinates(analysis, analysis.own, normalised)
        yield Points(x, y, "your partition", style, prominent=True)


def pareto_view(result: Pareto, chosen: int | None = None) -> View:
    """The plot, the grammars that matter, and the verdict for each corpus."""
    tables: dict[str, Table] = {}
    sentences: list[str] = []
    several = len(result.analyses) > 1
    for analysis in result.analyses:
        name = analysis.corpus.name
        tables[f"Grammars that matter on the {analysis.front.name} of {name}"] = notable_grammars(
            analysis
        )
        sentences += [f"{name}:"] * several
        sentences += [
            "  " * several + line for line in describe_fronts(analysis) + verdict(analysis)
        ]
    if several and result.analyses[0].settings.objectives == "energy":
        share = result.analyses[0].hierarchy.fitter.smoothing
        sentences.append(f"Every corpus is smoothed by the same share of its size, {share:.3g}.")
    sentences.append(f"The seed is {result.analyses[0].seed}.")
    charts = [front_plot(result, chosen)]
    return View(charts=charts, tables=tables, sentences=sentences, summary=result.summary)
