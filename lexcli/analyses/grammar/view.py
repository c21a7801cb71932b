"""The charts of a grammar: its couplings, its spin glass and its dendrogram."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lexcli.analyses.grammar.partition_files import class_names
from lexcli.analyses.grammar.verdict import describe_fit, strongest
from lexcli.charts.model import Axis, Chart, Heatmap, Line, Panels, Plot, Rules, Tree
from lexcli.charts.view import View
from lexcli.core.arrays import Integers
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.analyses.grammar.fitted import Grammar

MOST_NAMES = 40
LONGEST_NAME = 16
MOST_LISTED = 40
MOST_PANELS = 8
MOST_DESCRIBED = 3
"""More corpora than this are told in one table, not in sentences."""
_SCALE = "bits: − attracts, + repels"


def coupling_heatmap(
    grammar: Grammar,
    cursor: tuple[int, int] | None = None,
    positions: tuple[int, int] = (1, 2),
    shown: Integers | None = None,
) -> Heatmap:
    """The paper's Figure 2b. Rows, columns and `cursor` follow `grammar.names`, or those `shown`.

    An unseen pair is blank where its coupling comes from smoothing alone: where it seems to
    attract, or where chance would not give it even once.
    """
    pairs = grammar.pairs[positions]
    counts = pairs.count
    rare = np.outer(counts.sum(axis=1), counts.sum(axis=0)) < counts.sum()
    values = np.where((counts == 0) & (rare | (pairs.coupling < 0)), np.nan, pairs.coupling)
    names = list(map(_shortened, grammar.names))
    title = "Couplings"
    if shown is not None:
        title += f" of the {len(shown)} commonest classes" if len(shown) < len(names) else ""
        values, names = values[np.ix_(shown, shown)], [names[place] for place in shown]
    if grammar.model.width > 2:
        title += " at positions {} and {}".format(*positions)
    return Heatmap(
        title,
        values,
        names,
        names,
        row_label="first",
        column_label="second",
        value_label=_SCALE,
        diverging=True,
        cursor=cursor,
        missing="too rare to tell",
    )


def spin_heatmap(grammar: Grammar) -> Heatmap:
    """The paper's Figure 2a."""
    names = [_shortened(f"{position} {name}") for position in (1, 2) for name in grammar.names]
    title = "Spin matrix J in the 0/1 basis, where E = sᵀJs"
    return Heatmap(title, grammar.spin_matrix, names, names, value_label="nats", diverging=True)


def dendrogram_plot(grammar: Grammar, most_leaves: int = MOST_NAMES) -> Plot:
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
    layers: list[Line | Rules] = [Line(*np.transpose(path))]

    classes, limits = len(grammar.names), (-0.5, shown - 0.5)
    if classes < shown and _is_level(grammar):
        cut = np.append(heights, 1.05 * heights[-1])[size - classes - 1 : size - classes + 1].mean()
        layers.append(Rules(x=[cut], label=f"cut into {classes}"))
    title = "Dendrogram" if shown == size else f"Dendrogram: the top {shown} of {size:,} levels"
    return Plot(
        title,
        Axis(_height_label(grammar), limits=(0, 1.1 * heights[-1] or 1)),
        Axis("", limits=limits, ticks=ticks),
        layers,
        rows=shown,
    )


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


def _height_label(grammar: Grammar) -> str:
    by_energies = grammar.hierarchy.settings.cluster_on == "energies"
    return "Ward distance, bits" if by_energies else "Ward distance of couplings"


def _is_level(grammar: Grammar) -> bool:
    """Whether its classes are a cut of the dendrogram, as the user's own may not be."""
    hierarchy, classes = grammar.hierarchy, len(grammar.names)
    return hierarchy.has_dendrogram and np.array_equal(grammar.labels, hierarchy.level(classes))


def grammar_view(grammars: Sequence[Grammar], charted: bool = True) -> View:
    """The charts and findings of each grammar, with the first rows of a listing of sentences."""
    summary = Table.join(grammar.summary for grammar in grammars)
    kind = grammars[0].listing.kind if grammars[0].listing else ""
    tables: dict[str, Table] = {}
    sentences: list[str] = []
    if kind in ("generate", "score"):
        listed = Table.join(grammar.rows[:MOST_LISTED] for grammar in grammars)[:MOST_LISTED]
        repeated = {"seed", "scored", *(["corpus"] if len(grammars) == 1 else [])}
        tables[""] = listed.without(*repeated)
        if more := sum(len(grammar.rows) for grammar in grammars) - len(listed):
            sentences.append(f"… and {more:,} more, which the results as CSV have.")
    if len(grammars) > MOST_DESCRIBED:
        shown = "corpus classes pairs information kl held_out_bits scored_bits scored_unknown"
        tables["The fits"] = summary.select(n for n in shown.split() if n in summary.columns)
    else:
        for grammar in grammars:
            sentences += [""] if sentences else []
            sentences += describe_fit(grammar) + ([] if "" in tables else _strongest(grammar))
    if grammars[0].seed is not None:
        sentences.append(f"The seed is {grammars[0].seed}.")
    charts = _charts(grammars, kind == "spins") if charted else []
    return View(charts=charts, tables=tables, sentences=sentences, summary=summary)


def _strongest(grammar: Grammar) -> list[str]:
    lines = []
    for title, pairs in zip(("attractions", "repulsions"), strongest(grammar), strict=True):
        lines.append(f"Strongest {title}:" if pairs else f"No {title} stand out from chance.")
        lines += [f"  {pair}" for pair in pairs]
    return lines


def _charts(grammars: Sequence[Grammar], spins: bool) -> list[Chart]:
    first = grammars[0]
    spans = dict.fromkeys([(1, 2), (1, first.model.width)])
    if len(grammars) == 1:
        maps = [spin_heatmap(first)] if spins else [_with_tree(first, each) for each in spans]
        has_tree = maps[0].tree is not None and len(first.names) == len(first.labels)
        needs_tree = first.hierarchy.has_dendrogram and not has_tree
        return [*maps, *([dendrogram_plot(first)] if needs_tree else [])]
    if spins:
        return [_side_by_side(grammars, [spin_heatmap(grammar) for grammar in grammars])]
    if len(grammars) > MOST_PANELS or max(len(each.names) for each in grammars) > MOST_NAMES:
        return [_overview(grammars)]
    return [
        _side_by_side(grammars, [_with_tree(grammar, positions) for grammar in grammars])
        for positions in spans
    ]


def _with_tree(grammar: Grammar, positions: tuple[int, int]) -> Heatmap:
    """The couplings, in the order of the dendrogram beside them; or of the commonest classes."""
    if not 2 <= len(grammar.names) <= MOST_NAMES or not _is_level(grammar):
        commonest = np.argsort(-grammar.pairs[1, 2].count.sum(axis=1), kind="stable")[:MOST_NAMES]
        return coupling_heatmap(grammar, None, positions, np.sort(commonest))
    top = grammar.hierarchy.dendrogram.top(len(grammar.names))
    heatmap = coupling_heatmap(grammar, None, positions, np.array(top.leaves))
    return replace(heatmap, tree=Tree(top.linkage, top.leaves, _height_label(grammar)))


def _side_by_side(grammars: Sequence[Grammar], maps: Sequence[Heatmap]) -> Panels:
    named = zip(maps, grammars, strict=True)
    return Panels(maps[0].title, [replace(each, title=of.corpus.name) for each, of in named])


def _overview(grammars: Sequence[Grammar]) -> Heatmap:
    """A row for each corpus, with the couplings, as counted, of the pairs most common in all."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    shares: Counter[tuple[str, str]] = Counter()
    couplings = []
    for grammar in grammars:
        counts, alphabet = grammar.hierarchy.counts, np.array(grammar.corpus.alphabet, object)
        firsts, seconds = np.nonzero(counts)
        pairs = list(zip(alphabet[firsts], alphabet[seconds], strict=True))
        seen, total = counts[firsts, seconds], counts.sum()
        chance = counts.sum(axis=1)[firsts] * counts.sum(axis=0)[seconds] / total
        shares.update(dict(zip(pairs, seen / total, strict=True)))
        couplings.append(dict(zip(pairs, np.log2(chance / seen), strict=True)))
    pairs = [pair for pair, _ in shares.most_common(MOST_NAMES)]
    values = np.array([[each.get(pair, np.nan) for pair in pairs] for each in couplings])
    tree = linkage(np.nan_to_num(values), "average")
    rows, columns = leaves_list(tree).tolist(), np.argsort(np.nanmean(values, axis=0))
    return Heatmap(
        f"Couplings of the {len(pairs)} commonest pairs of symbols",
        values[np.ix_(rows, columns.tolist())],
        [grammars[row].corpus.name for row in rows],
        [" → ".join(map(_shortened, pairs[column])) for column in columns],
        value_label=_SCALE,
        diverging=True,
        missing="never seen",
        tree=Tree(tree, rows, "bits apart"),
    )
