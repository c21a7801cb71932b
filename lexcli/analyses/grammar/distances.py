"""Which corpora are alike: the distances between their tables of pairs, and chance's share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Self

import numpy as np

from lexcli.analyses.grammar.hierarchy import text_of
from lexcli.analyses.grammar.partitions import Dendrogram
from lexcli.charts.model import Heatmap, Tree
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress, unwatched
from lexcli.corpus.reading import recorded
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import CorpusSettings
from lexcli.tables.table import Row, Table

_OUTCOMES = 96
"""The smaller corpus's counts that are summed over. Past a mean of half this, the term is level."""
_GRID = 64
MOST_LISTED = 30
MOST_NUMBERED = 12


@dataclass(frozen=True, eq=False)
class PairTable:
    """The pairs that occur in a corpus, with the sums that tell how they bunch in sentences.

    Below, x is a pair's count in one sentence and n is that sentence's count of all pairs.
    """

    cells: Integers
    sums: Floats
    """Σx, Σx² and Σxn for each cell, as three rows."""
    lengths: Floats
    """Σ1, Σn and Σn²."""

    @classmethod
    def of(cls, corpus: Corpus, labels: Integers | None = None) -> Self:
        """The pairs of symbols or, with `labels`, of their classes."""
        text = text_of(corpus)
        sentences = len(text.sentence_lengths)
        owners = np.repeat(np.arange(sentences, dtype=np.int32), text.sentence_lengths)[1:]
        if labels is not None:
            text = replace(text, series=labels[text.series])
        found = [(codes[whole], owners[span][whole]) for span, codes, whole in text.windows(2)]
        codes, owners = map(np.concatenate, zip(*found, strict=True))
        del found
        lengths = np.bincount(owners).astype(np.float64)
        owners = owners[np.argsort(codes, kind="stable")]
        codes.sort()
        opens_cell = np.diff(codes, prepend=-1) > 0
        runs = np.flatnonzero(opens_cell | (np.diff(owners, prepend=-1) != 0))
        times, starts = np.diff(runs, append=len(codes)), np.flatnonzero(opens_cell[runs])
        sums = [np.add.reduceat(times * by, starts) for by in (1.0, times, lengths[owners[runs]])]
        totals = np.array([sentences, lengths.sum(), lengths @ lengths])
        return cls(codes[opens_cell], np.array(sums), totals)

    @property
    def pairs(self) -> float:
        return float(self.lengths[1])


def _divergences(first: Floats, second: Floats) -> Floats:
    """Each cell's term of the Jensen-Shannon divergence between two tables of shares, in bits."""
    mean = np.maximum((first + second) / 2, 1e-300)
    terms = [shares * np.log2(np.maximum(shares, 1e-300) / mean) for shares in (first, second)]
    halved: Floats = (terms[0] + terms[1]) / 2
    return halved


def compare(first: PairTable, second: PairTable) -> tuple[float, float]:
    """The Jensen-Shannon divergence, and its mean were the sentences dealt to the two at random.

    Dealing splits a cell's count binomially, but in clumps, since a sentence that has a pair may
    well repeat it. A clump's size is the variance of the cell over sentences, per count.
    """
    cells = np.sort(np.append(first.cells, second.cells), kind="stable")  # It merges the two runs.
    cells = cells[np.diff(cells, prepend=-1) > 0]
    sums = np.zeros((2, 3, len(cells)))
    for side, table in zip(sums, (first, second), strict=True):
        side[:, np.searchsorted(cells, table.cells)] = table.sums
    distance = _divergences(sums[0, 0] / first.pairs, sums[1, 0] / second.pairs).sum()

    counts, squares, products = sums.sum(axis=0)
    sentences, pairs, length_squares = first.lengths + second.lengths
    shares = counts / pairs
    spread = (squares - 2 * shares * products + shares**2 * length_squares) / (1 - 1 / sentences)
    clumps = np.maximum(spread / counts, 1e-12)
    grid, terms = _dealt_terms(float(f"{min(first.pairs, second.pairs) / pairs:.3g}"))
    floor = clumps @ np.interp(counts / clumps, grid, terms, left=0) / pairs
    return float(np.clip(distance, 0, 1)), float(min(floor, 1))


@lru_cache(maxsize=4096)
def _dealt_terms(share: float) -> tuple[Floats, Floats]:
    """Counts, and the mean term of a cell whose count is dealt to one side with chance `share`.

    The terms are in bits times the pairs of both corpora, and level off as the count grows.
    """
    from scipy.special import gammaln

    counts = np.append(0, np.unique(np.geomspace(1, _OUTCOMES / 2 / share, _GRID).round()))
    dealt = np.arange(_OUTCOMES + 1.0)
    left = counts[:, None] - dealt
    ways = gammaln(counts[:, None] + 1) - gammaln(dealt + 1) - gammaln(left + 1)
    chances = np.exp(ways + dealt * np.log(share) + left * np.log1p(-share))
    return counts, (chances * _divergences(dealt / share, left.clip(0) / (1 - share))).sum(axis=1)


@dataclass(frozen=True, eq=False, repr=False)
class Distances(Result):
    """The distance between every two corpora. The matrices follow `names`, and are in bits."""

    names: list[str]
    pairs: list[int]
    symbols: str
    matrix: Floats
    chance: Floats
    """The distance that sampling alone would give."""
    reading: Row
    """The settings that the corpora were read with."""
    seed: int | None = None
    """Of the samples, if any were drawn."""

    @classmethod
    def of(
        cls,
        corpora: Sequence[Corpus],
        labels: Integers | None,
        reading: CorpusSettings,
        seed: int | None,
        progress: Progress = unwatched,
    ) -> Self:
        """Compare corpora that are on one alphabet, whose symbols `labels` may merge."""
        count = len(corpora)
        tables: list[PairTable] = []
        for corpus in corpora:
            progress(len(tables), count)
            tables.append(PairTable.of(corpus, labels))
        found = np.zeros((2, count, count))
        for done, (first, second) in enumerate(combinations(range(count), 2)):
            progress(done, count * (count - 1) / 2)
            found[:, first, second] = compare(tables[first], tables[second])
        names, pairs = [each.name for each in corpora], [int(each.pairs) for each in tables]
        matrix, floor = found + found.mT
        return cls(
            names, pairs, corpora[0].symbols, matrix, floor, recorded(corpora[0], reading), seed
        )

    @cached_property
    def excess(self) -> Floats:
        """The share of the way from the floor to 1. By this, no corpus is far for being small."""
        excess: Floats = (self.matrix - self.chance) / np.maximum(1 - self.chance, 1e-9)
        return excess

    @cached_property
    def linkage(self) -> Floats:
        """The tree of the corpora, by average linkage on `excess`, in SciPy's form."""
        from scipy.cluster.hierarchy import linkage

        tree: Floats = linkage(self.excess[np.triu_indices(len(self.names), 1)].clip(0), "average")
        return tree

    @cached_property
    def rows(self) -> Table:
        """A row for every two corpora."""
        firsts, seconds = np.triu_indices(len(self.names), 1)
        names, pairs = np.array(self.names, object), np.array(self.pairs)
        columns = {
            "first": names[firsts],
            "second": names[seconds],
            "distance": self.matrix[firsts, seconds],
            "distance_chance": self.chance[firsts, seconds],
            "first_pairs": pairs[firsts],
            "second_pairs": pairs[seconds],
            "seed": np.full(len(firsts), self.seed),
        }
        return Table.from_arrays(columns)

    @cached_property
    def summary(self) -> Table:
        """A row for each corpus, with the one that is nearest to it beyond the floor."""
        nearest = (self.excess + np.diag([np.inf] * len(self.names))).argmin(axis=1).tolist()
        return Table.from_rows(
            {
                "corpus": self.names[own],
                "symbols": self.symbols,
                "pairs": self.pairs[own],
                "nearest": self.names[other],
                "distance": float(self.matrix[own, other]),
                "distance_chance": float(self.chance[own, other]),
                **self.reading,
                "seed": self.seed,
            }
            for own, other in enumerate(nearest)
        )

    def headline(self) -> str:
        return ", ".join(self.names)

    def view(self) -> View:
        order = Dendrogram(self.linkage).leaves
        names, values = [self.names[leaf] for leaf in order], self.matrix[np.ix_(order, order)]
        chart = Heatmap(
            f"Distances between tables of pairs ({self.symbols})",
            values,
            names,
            names,
            value_label="Jensen-Shannon divergence, bits",
            texts=np.char.mod("%.3f", values).tolist() if len(names) <= MOST_NUMBERED else None,
            tree=Tree(self.linkage, order, "share above the floor"),
        )
        title, listed = "The nearest to each", self.summary
        if len(self.rows) <= MOST_LISTED:
            nearest_first = np.argsort(self.excess[np.triu_indices(len(names), 1)]).tolist()
            title, listed = "From the most alike", self.rows.take(nearest_first)
        shown = listed.without("symbols", *self.reading, "seed")
        sentences = [
            "The distance runs from 0, for equal tables of pairs, to 1, for no pair in common.",
            "Its floor, distance_chance, is what two samples of one language give at these sizes.",
            *([] if self.seed is None else [f"The seed is {self.seed}."]),
        ]
        tables = {title: shown}
        return View(charts=[chart], tables=tables, sentences=sentences, summary=self.summary)
