"""The charts of a grammar: its couplings, its spin glass and its dendrogram."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexcli.analyses.grammar.grammar import Grammar
from lexcli.analyses.grammar.partition_files import class_names
from lexcli.analyses.grammar.verdict import describe_fit, strongest
from lexcli.charts.model import GUIDE, Axis, Chart, Heatmap, Line, Plot
from lexcli.charts.view import View
from lexcli.tables.table import Table

MOST_LEAVES = 40
LONGEST_NAME = 16
MOST_LISTED = 40


def coupling_heatmap(
    grammar: Grammar, cursor: tuple[int, int] | None = None, positions: tuple[int, int] = (1, 2)
) -> Heatmap:
    """The paper's Figure 2b. Rows, columns and `cursor` follow `grammar.names`.

    Smoothing alone makes two rare classes seem to attract, so such a pair is blank if never seen.
    """
    pairs, names = grammar.pairs[positions], list(map(_shortened, grammar.names))
    where = " at positions {} and {}".format(*positions) if grammar.model.width > 2 else ""
    return Heatmap(
        f"Couplings{where}: negative attracts, positive repels",
        np.where((pairs.count == 0) & (pairs.coupling < 0), np.nan, pairs.coupling),
        names,
        names,
        row_label="first",
        column_label="second",
        value_label="bits",
        diverging=True,
        cursor=cursor,
    )


def spin_heatmap(grammar: Grammar) -> Heatmap:
    """The paper's Figure 2a."""
    names = [_shortened(f"{position} {name}") for position in (1, 2) for name in grammar.names]
    title = "Spin matrix J in the 0/1 basis, where E = sᵀJs"
    return Heatmap(title, grammar.spin_matrix, names, names, value_label="nats", diverging=True)


def dendrogram_plot(grammar: Grammar, most_leaves: int = MOST_LEAVES) -> Plot:
    """The paper's Figure 3a, with a line where it is cut. A long tree shows only its top."""
    hierarchy = grammar.hierarchy
    tree, size = hierarchy.dendrogram, hierarchy.dendrogram.size
    shown = min(size, max(most_leaves, 2))
    labels = tree.level(shown)
    names = class_names(labels, grammar.corpus.alphabet, hierarchy.counts)
    order = list(dict.fromkeys(labels[tree.leaves].tolist()))
    rows = {label: float(shown - 1 - place) for place, label in enumerate(order)}
    ticks = [(row, _shortened(names[label])) for label, row in rows.items()]

    heights = tree.linkage[:, 2]
    tips = {label: (0.0, row) for label, row in rows.items()}
    path = []
    for (kept, absorbed), height in zip(
        labels[tree.joins[1 - shown :]], heights[1 - shown :], strict=True
    ):
        upper, lower = tips[kept], tips.pop(absorbed)
        path += [upper, (height, upper[1]), (height, lower[1]), lower, (np.nan, np.nan)]
        tips[kept] = height, (upper[1] + lower[1]) / 2
    layers = [Line(*np.transpose(path))]

    classes, limits = len(grammar.names), (-0.5, shown - 0.5)
    if classes < shown and np.array_equal(grammar.labels, tree.level(classes)):
        cut = np.append(heights, 1.05 * heights[-1])[size - classes - 1 : size - classes + 1].mean()
        layers.append(Line([cut, cut], limits, f"cut into {classes}", GUIDE))
    title = "Dendrogram" if shown == size else f"Dendrogram: the top {shown} of {size:,} levels"
    return Plot(
        title,
        Axis("Ward distance, bits", limits=(0, 1.1 * heights[-1] or 1)),
        Axis("", limits=limits, ticks=ticks),
        layers,
        rows=shown,
    )


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def grammar_view(
    grammars: Sequence[Grammar],
    spins: bool = False,
    listed: Table | None = None,
    charted: bool = True,
) -> View:
    """The charts and findings of each grammar, with the first `listed` rows, such as sentences."""
    charts: list[Chart] = []
    sentences: list[str] = []
    tables = {}
    if listed is not None:
        repeated = {"seed", "scored", *(["corpus"] if len(grammars) == 1 else [])}
        columns = listed[:MOST_LISTED].columns
        tables[""] = Table({name: columns[name] for name in columns if name not in repeated})
        if len(listed) > MOST_LISTED:
            sentences.append(
                f"… and {len(listed) - MOST_LISTED:,} more; --format csv gives them all."
            )
        sentences += [f"The seed is {seed}." for seed in columns.get("seed", [])[:1]]
    for grammar in grammars:
        sentences += [""] * bool(sentences)
        if charted:
            charts += _charts(grammar, spins, named=len(grammars) > 1)
            for title, pairs in zip(("attractions", "repulsions"), strongest(grammar), strict=True):
                heading = f"Strongest {title}:" if pairs else f"No {title} stand out from chance."
                sentences += [heading, *(f"  {pair}" for pair in pairs)]
        sentences += describe_fit(grammar)
    summary = Table.join(grammar.summary for grammar in grammars)
    return View(charts=charts, tables=tables, sentences=sentences, summary=summary)


def _charts(grammar: Grammar, spins: bool, named: bool) -> list[Chart]:
    charts: list[Chart] = [spin_heatmap(grammar) if spins else coupling_heatmap(grammar)]
    if grammar.model.width > 2:
        charts.append(coupling_heatmap(grammar, positions=(1, grammar.model.width)))
    charts.append(dendrogram_plot(grammar))
    if named:
        return [replace(chart, title=f"{grammar.corpus.name}. {chart.title}") for chart in charts]
    return charts
