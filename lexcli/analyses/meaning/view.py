"""What each position tells, how distances go together, and the measures beside chance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexcli.analyses.meaning.analysis import STRUCTURE, Analysis
from lexcli.charts.model import (
    GUIDE,
    Axis,
    Chart,
    Heatmap,
    Layer,
    Line,
    Means,
    Panels,
    Plot,
    Points,
)
from lexcli.charts.view import View, verdict_lines
from lexcli.tables.table import Table

_ENTRIES_SHOWN = {False: 8, True: 40}
_TOTALS = {
    "message_entropy": "entropy of messages, bits",
    "meaning_entropy": "entropy of meanings, bits",
    "ambiguity": "ambiguity, bits",
    "synonymy": "synonymy, bits",
}


def meaning_view(analyses: Sequence[Analysis], summary: Table, lists_dictionary: bool) -> View:
    first, alone = summary[0], len(analyses) == 1
    name = f"{first['corpus']}, {first['rows']:,} rows" if alone else f"{len(analyses)} languages"
    title = "What each position tells of each attribute"
    maps = [
        position_map(each, title if alone else each.language.name)
        for each in analyses
        if each.by_position.size
    ]
    charts: list[Chart] = [*maps, distance_plot(analyses)]
    if not alone:
        charts = [score_plot(analyses), charts[-1], Panels(title, maps)]
    tables = {"": _measures(analyses[0], first) if alone else _side_by_side(summary)}
    if alone or lists_dictionary:
        for each in analyses:
            entries, shown = each.dictionary, _ENTRIES_SHOWN[lists_dictionary]
            whose = "" if alone else f" of {each.language.name}"
            cut = f": the first {shown} of {len(entries):,} entries" if len(entries) > shown else ""
            tables[f"Dictionary{whose}{cut}"] = _readable(entries[:shown])
    verdicts = verdict_lines(summary)
    return View(f"Meaning in {name}, seed {first['seed']}", charts, tables, verdicts, summary)


def position_map(analysis: Analysis, title: str) -> Heatmap:
    bits, language = analysis.by_position.T, analysis.language
    return Heatmap(
        title,
        bits,
        language.attributes.names,
        [str(place + 1) for place in range(bits.shape[1])],
        "attribute",
        "position",
        "information, bits",
        limits=(0, max(float(bits.max()), 0.01)),
        texts=[[f"{cell:.2f}" for cell in row] for row in bits.tolist()],
    )


def distance_plot(analyses: Sequence[Analysis]) -> Plot:
    layers: list[Layer] = []
    for style, each in enumerate(analyses):
        apart, mean, deviation = each.topography.profile
        low, high = np.maximum(mean - deviation, 0), mean + deviation
        label = each.language.name if len(analyses) > 1 else "mean ± s.d. over pairs"
        layers.append(Means(apart, mean, label, style, low=low, high=high))
    real = {each.language.attributes.coordinates is not None for each in analyses}
    unit = "Euclidean" if real == {True} else "attributes that differ" if real == {False} else ""
    x = Axis(f"meaning distance ({unit})" if unit else "meaning distance")
    most = max(len(each.language.attributes.names) for each in analyses)
    if real == {False} and most <= 12:
        x = Axis(x.label, ticks=[(count, str(count)) for count in range(most + 1)])
    return Plot(
        "Message distance against meaning distance", x, Axis("edits over mean length"), layers
    )


def score_plot(analyses: Sequence[Analysis]) -> Plot:
    """Each measure of each language, over the range that chance gives it."""
    places, layers = np.arange(len(analyses)), list[Layer]()
    for style, name in enumerate(STRUCTURE):
        scores = [each.scores[name] for each in analyses]
        value, low, high = np.array(
            [[s.value, s.chance_low, s.chance_high] for s in scores], float
        ).T
        x = places + (style - 1) / 4
        chance = np.column_stack([low, high, np.full(len(x), np.nan)]).ravel()
        layers.append(Line(np.repeat(x, 3), chance, "95% of shuffles", GUIDE))
        layers.append(Points(x, value, name, style, prominent=True))
    names = [each.language.name for each in analyses]
    return Plot("Compositionality against chance", Axis.named("", names), Axis("score"), layers)


def _measures(analysis: Analysis, row: dict[str, Any]) -> Table:
    names = {name: name for name in STRUCTURE} | {"information": "information, bits"}
    scores, blank = analysis.scores.values(), [None] * len(_TOTALS)
    return Table(
        {
            "": [*names.values(), *_TOTALS.values()],
            "value": [score.value for score in scores] + [row[name] for name in _TOTALS],
            "chance": [score.chance and round(score.chance, 4) for score in scores] + blank,
            "p": [score.p_value for score in scores] + blank,
        }
    )


def _side_by_side(summary: Table) -> Table:
    shown = ("corpus", "rows", *STRUCTURE, "information", "ambiguity", "synonymy")
    return summary.select(shown)


def _readable(entries: Table) -> Table:
    columns = entries.without("corpus").columns
    return Table(columns | {"position": [place or "any" for place in columns["position"]]})
