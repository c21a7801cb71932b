"""The charts of Pareto fronts, and their view."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexcli.analyses.grammar.view import MOST_DESCRIBED
from lexcli.analyses.pareto.analysis import Analysis, Picked
from lexcli.analyses.pareto.front import Front
from lexcli.analyses.pareto.phases import FIRST_ORDER, SECOND_ORDER, STRAIGHT, Feature
from lexcli.analyses.pareto.verdict import (
    brief_verdict,
    describe_fronts,
    notable_grammars,
    verdict,
)
from lexcli.charts.model import (
    GUIDE,
    Axis,
    Band,
    Intervals,
    Labels,
    Layer,
    Line,
    Plot,
    Points,
    Rules,
)
from lexcli.charts.view import View
from lexcli.core.arrays import Floats
from lexcli.core.plurals import counted
from lexcli.measures.significance import SIGNIFICANCE
from lexcli.tables.table import Table

SEARCH, DENDROGRAM, OWN, SHUFFLED, PICKED, FEATURE = range(6)
MOST_INTERVALS = 12
STRIPE = 0.015
COUNT_SPACING = 0.09
"""Numbers of classes stand at least this share of the front apart."""
_LISTED = ("pairs", "information", "bend_tested", "picked_information", "partition_distance")
_FEATURE_NAMES = {
    FIRST_ORDER: "first-order jump",
    SECOND_ORDER: "second-order corner",
    STRAIGHT: "straight stretch",
}


def front_plot(analysis: Analysis, picked: Picked | None = None, annotated: bool = True) -> Plot:
    """The paper's Figure 3b with its control, or information against classes.

    A picked grammar is the last layer. `annotated` adds the guideline, and names on the plot.
    """
    layers = [*_backdrop(analysis, annotated), *_grammars(analysis)]
    if annotated and analysis.settings.objectives == "energy":
        layers = [*_highlights(analysis.front), *layers, _names(analysis, picked)]
    if picked:
        x, y = _coordinates(analysis, picked.front)[:, [picked.place]]
        name = f"picked: {counted(picked.front.classes[picked.place], 'class')}"
        layers.append(Points(x, y, name, PICKED, prominent=True))
    return _plot(analysis, f": {analysis.corpus.name}", layers)


def _plot(analysis: Analysis, subject: str, layers: list[Layer], normalised: bool = False) -> Plot:
    if analysis.settings.objectives == "information":
        kept = "share of the information kept" if normalised else "information kept, bits"
        title = f"Information bottleneck{subject}"
        return Plot(title, Axis("classes", log=True), Axis(kept), layers)
    unit = "0 at the finest grammar, 1 at the coarsest" if normalised else "bits per pair"
    entropy = "entropy S, normalised" if normalised else "entropy S, bits per pair"
    return Plot(f"Energy-entropy front{subject}", Axis(f"energy E, {unit}"), Axis(entropy), layers)


def _coordinates(analysis: Analysis, front: Front, normalised: bool = False) -> Floats:
    if front.objectives == "information":
        whole = (analysis.summary["information"] or 1) if normalised else 1
        return np.array([front.classes, front.information / whole])
    return (front.points.normalised(analysis.bound) if normalised else front.points).plane


def _backdrop(analysis: Analysis, annotated: bool) -> Iterator[Layer]:
    """What a front is held against."""
    controls = analysis.controls
    if analysis.settings.objectives == "information":
        if controls:
            floor = [controls.shuffled_information.mean()]
            yield Rules(y=floor, label="shuffled text, every symbol a class", style=SHUFFLED)
        return
    x, y = analysis.bound.plane
    yield Line(x, y, "Boltzmann bound of the corpus", GUIDE)
    if annotated:
        x, y = analysis.levels.points.plane[:, [0, -1]]
        yield Line(x, y, "straight guideline", DENDROGRAM, faint=True)
    if controls and controls.straightness:
        control = controls.straightness.shuffled_front
        x, y = control[control.front].plane
        yield Line(x, y, f"shuffled text ({analysis.settings.controls})", SHUFFLED)


def _grammars(analysis: Analysis) -> Iterator[Layer]:
    if search := analysis.fronts.get("search"):
        x, y = _coordinates(analysis, search)[:, search.optimal]
        yield Line(x, y, "searched front", SEARCH)
    if dendrogram := analysis.fronts.get("dendrogram"):
        (x, y), optimal = _coordinates(analysis, dendrogram), dendrogram.optimal
        few = len(dendrogram) <= 100
        if not optimal.all():
            yield Points(x[~optimal], y[~optimal], "dominated", GUIDE, prominent=few)
        yield Points(x[optimal], y[optimal], "dendrogram", DENDROGRAM, prominent=few)
    if analysis.own:
        x, y = _coordinates(analysis, analysis.own)
        yield Points(x, y, "your partition", OWN, prominent=True)


def _highlights(front: Front) -> Iterator[Layer]:
    """A pale stripe along each feature, or a mark at a corner."""
    width = STRIPE * np.ptp(front.points.entropy)
    for feature in front.features:
        x, y = front.points.plane[:, [feature.first, feature.last]]
        if feature.kind == SECOND_ORDER:
            yield Points(x, y, style=FEATURE, prominent=True)
        else:
            yield Band(x, y - width, style=FEATURE, high=y + width)


def _clear_spot(analysis: Analysis, feature: Feature) -> Floats:
    """The place on a feature's stripe that is farthest from the dendrogram's points."""
    first, last = analysis.front.points.plane[:, [feature.first, feature.last]].T
    spots = first + np.linspace(0.3, 0.7, 9)[:, None] * (last - first)
    clearance = np.abs(spots[:, :1] - analysis.levels.points.energy).min(axis=1)
    spot: Floats = spots[clearance.argmax()]
    return spot


def _names(analysis: Analysis, picked: Picked | None) -> Labels:
    """The picked grammar, the best front's features, and numbers of classes along a front."""
    best = analysis.front
    spots = [_clear_spot(analysis, each) for each in best.features]
    texts = [_FEATURE_NAMES[each.kind] for each in best.features]
    if picked:
        spots, texts = [picked.front.points.plane[:, picked.place], *spots], ["picked", *texts]
    marked = analysis.fronts.get("dendrogram", best)
    places = marked.points.front
    along = marked.points[places].normalised(marked.points[places]).plane.mean(axis=0)
    reached = -np.inf
    for place, at in zip(places.tolist(), along, strict=True):
        end = place in places[[0, -1]]
        if end or (reached + COUNT_SPACING <= at <= 1 - COUNT_SPACING):
            spots.append(marked.points.plane[:, place])
            classes = marked.classes[place]
            texts.append(counted(classes, "class") if end else f"{classes:,}")
            reached = at
    x, y = np.transpose(spots)
    return Labels(x, y, texts=texts)


def overlay_plot(analyses: Sequence[Analysis]) -> Plot:
    """The best front of each corpus. Different alphabets can be compared only normalised."""
    normalised = len({frozenset(analysis.corpus.alphabet) for analysis in analyses}) > 1
    layers: list[Layer] = []
    for style, analysis in enumerate(analyses):
        best = analysis.front
        x, y = _coordinates(analysis, best, normalised)[:, best.optimal]
        layers.append(Line(x[x.argsort()], y[x.argsort()], analysis.corpus.name, style))
        marks = {
            "your partition": analysis.own and Picked(analysis.own, 0),
            "picked": analysis.picked,
        }
        for name, mark in marks.items():
            if mark:
                x, y = _coordinates(analysis, mark.front, normalised)[:, [mark.place]]
                layers.append(Points(x, y, name, style, prominent=name == "picked"))
    subject = f"s by {analyses[0].front.method}"
    subject += ", normalised as the alphabets differ" if normalised else ""
    return _plot(analyses[0], subject, layers, normalised)


def controls_plot(analyses: Sequence[Analysis]) -> Plot:
    """For each corpus, its bend (or its information) beside its controls'."""
    tested = [analysis.controls for analysis in analyses if analysis.controls]
    if bends := [each.straightness for each in tested if each.straightness]:
        title = f"Straightness of the {analyses[0].settings.controls}'s front, and of controls"
        measure, own = "bend (0 is straight)", [each.bend for each in bends]
        controls = {
            "shuffled text": [each.shuffled for each in bends],
            "random chains": [each.markov for each in bends],
        }
    else:
        title, measure = "Word order, and its control", "information between neighbours, bits"
        own = [each.information for each in tested]
        controls = {"shuffled text": [each.shuffled_information for each in tested]}
    layers: list[Layer] = []
    if len(own) > MOST_INTERVALS:
        for style, (name, values) in enumerate(controls.items(), 1):
            layers.append(Points(own, np.median(values, axis=1), name, style))
        ends = [min(own), max(own)]
        layers.append(Line(ends, ends, "equal", GUIDE))
        return Plot(title, Axis(f"{measure}, a corpus"), Axis("median of its controls"), layers)
    places = np.arange(len(tested))
    for style, (name, values) in enumerate(controls.items(), 1):
        low, middle, high = np.quantile(values, [SIGNIFICANCE, 0.5, 1 - SIGNIFICANCE], axis=1)
        layers.append(Intervals(places, middle, f"{name}, central 90%", style, low=low, high=high))
    none = np.full(len(own), np.nan)
    layers.insert(0, Intervals(places, own, "corpus", low=none, high=none))
    names = [analysis.corpus.name for analysis in analyses]
    return Plot(title, Axis.named("", names), Axis(measure), layers)


def pareto_view(analyses: Sequence[Analysis], summary: Table) -> View:
    """The plots, the notable grammars and the verdict of each corpus; for many, one table."""
    first, several = analyses[0], len(analyses) > 1
    charts = [overlay_plot(analyses) if several else front_plot(first, first.picked)]
    charts += [controls_plot(analyses)] if several and first.controls else []
    tables: dict[str, Table] = {}
    sentences: list[str] = []
    if len(analyses) > MOST_DESCRIBED:
        tables["The fronts"] = Table.from_rows(map(_brief, analyses))
    else:
        for analysis in analyses:
            name, lines = analysis.corpus.name, describe_fronts(analysis) + verdict(analysis)
            title = "Grammars that win over the widest ranges of β̂"
            if first.settings.objectives == "information":
                title = "Information kept by so many classes"
            tables[f"{title}, on the {analysis.front.name} of {name}"] = notable_grammars(analysis)
            sentences += [f"{name}:", *(f"  {line}" for line in lines)] if several else lines
    if several and first.settings.objectives == "energy" and first.settings.smoothing:
        share = first.settings.smoothing
        sentences.append(f"Every corpus is smoothed by the same share of its size, {share:.3g}.")
    sentences.append(f"The seed is {first.seed}.")
    return View(charts=charts, tables=tables, sentences=sentences, summary=summary)


def _brief(analysis: Analysis) -> dict[str, object]:
    measured = {
        name: analysis.summary[name] for name in _LISTED if analysis.summary[name] is not None
    }
    return {"corpus": analysis.corpus.name} | measured | brief_verdict(analysis)
