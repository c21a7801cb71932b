"""A prediction, as a person reads it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lexcli.charts.view import View
from lexcli.core.text import show_cell
from lexcli.runs.labels import name_group
from lexcli.studies.predict.charts import prediction_charts
from lexcli.studies.predict.group import Group
from lexcli.studies.predict.predict import Prediction
from lexcli.studies.predict.solving import SEARCHED, Search
from lexcli.tables.table import Table

_MOST_ROWS = 40
_MOST_TOLD = 8
_ERRORS = {
    "calibrated FiLex": "error",
    "without FiLex": "error_without_filex",
    "linear": "error_linear",
    "mean": "error_mean",
}


def prediction_view(found: Prediction) -> View:
    first, summary = found.groups[0], found.summary
    tables, sentences = {}, []
    if found.asked or found.question.suggest:
        hidden = first.shared.keys() - first.apart.keys() | {"solved"}
        rows = {n: cells[:_MOST_ROWS] for n, cells in found.rows.columns.items() if n not in hidden}
        if found.solved_for is not None:
            rows = _led_by_solution(rows, first.roles.played[found.solved_for].name)
        tables["Runs to make" if found.question.suggest else "Predictions"] = Table(rows)
        if (more := len(found.rows) - _MOST_ROWS) > 0:
            sentences.append(f"The table leaves out {more:,} more rows, which the CSV has.")
    errors = {name: summary.columns[name] for name in first.apart} | {"runs": summary.columns["n"]}
    errors |= {title: summary.columns[name] for title, name in _ERRORS.items()}
    tables["Leave-one-out error, in bits"] = Table(errors | {"outcome": summary.columns["outcome"]})
    for number, group in enumerate(found.groups[:_MOST_TOLD]):
        told = [*_answers(found, number), summary[number]["verdict"], *_mapping(group)]
        if not found.asked and group.calibration.varies.sum() > 1:
            medians = {c.name: group.middle[place] for place, c in group.roles.played.items()}
            told.insert(0, f"The medians are {name_group(medians)}.")
        sentences += [f"{group.name}: {sentence}" if group.name else sentence for sentence in told]
    sentences += _unseen(found)
    return View(found.headline(), prediction_charts(found), tables, sentences, summary)


def _led_by_solution(rows: dict[str, list[Any]], name: str) -> dict[str, list[Any]]:
    """A narrow terminal breaks a table in two, and must not part a solution from its range."""
    ends = zip(rows.pop(f"{name}_low"), rows.pop(f"{name}_high"), strict=True)
    ranges = [
        None if value is None else " to ".join("…" if x is None else show_cell(x) for x in pair)
        for value, pair in zip(rows[name], ends, strict=True)
    ]
    return {name: rows[name], "95% range": ranges} | rows


def _answers(found: Prediction, number: int) -> Iterator[str]:
    """Of a lone search. The table does for several."""
    if found.solved_for is not None and len(searches := found.searches[number]) == 1:
        yield from _answer(
            found.groups[number], searches[0], found.solved_for, found.question.target
        )


def _answer(group: Group, found: Search, place: int, target: float | None) -> Iterator[str]:
    name = group.roles.played[place].name
    first, last = group.rounded(place, np.array(group.span(place, SEARCHED)))
    if not len(found.solutions):
        yield (
            f"No {name} from {show_cell(first)} to {show_cell(last)} gives a mean of {target:g}"
            f" bits: it stays from {found.least:.2f} to {found.most:.2f}."
        )
    for value, low, high in found.solutions:
        ends = [
            f"{side} {show_cell(limit)}" if np.isnan(end) else show_cell(end)
            for end, side, limit in ((low, "under", first), (high, "over", last))
        ]
        yield (
            f"A mean of {target:g} bits needs {name} {show_cell(value)}"
            f" (95% range: {ends[0]} to {ends[1]})."
        )


def _mapping(group: Group) -> Iterator[str]:
    if group.calibration.filex_weight < 0.5:
        return
    a, p, b, q, c, r, floor, gain = group.calibration.belief.coefficients().values()
    names = {place: column.name for place, column in group.roles.played.items()}

    def times(place: int, power: float) -> str:
        exponent = "" if power == 1 else f"^{power:.2f}"
        return f"·{names[place]}{exponent}" if place in names else ""

    yield (
        f"The mapping is α = {a:.3g}{times(0, -p)}, β = 1 + {b:.3g}{times(1, q)} and"
        f" N = 1 + {c:.3g}{times(3, 1)}{times(1, -r)}, with a floor of {floor:.2f} bits and a gain"
        f" of {gain:.2f}."
    )


def _unseen(found: Prediction) -> Iterator[str]:
    """Of roles that never vary in a group's runs, yet are asked about at another value."""
    for place, column in found.groups[0].roles.played.items():
        for group, asked in zip(found.groups, found.asked, strict=False):
            differs = (group.filled(asked.points)[:, place] != group.middle[place]).any()
            if not group.calibration.varies[place] and (differs or place == found.solved_for):
                yield f"{column.name} never varies in the runs, so its effect is the prior's alone."
                break
