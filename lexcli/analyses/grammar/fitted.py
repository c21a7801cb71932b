"""The maximum-entropy grammar of a corpus, at any level of coarse-graining."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np

from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.maxent import sentences
from lexcli.analyses.grammar.maxent.counts import (
    Windows,
    mutual_information,
    smoothed,
)
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.analyses.grammar.partition_files import class_names, groups_of, write_partition
from lexcli.analyses.grammar.partitions import merged
from lexcli.analyses.grammar.rare_words import held_out_naming_bits
from lexcli.analyses.grammar.scoring import score
from lexcli.analyses.grammar.settings import SENTENCES
from lexcli.analyses.grammar.view import grammar_view
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import SettingError
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.wording import mention
from lexcli.corpus.reading import read_like, recorded
from lexcli.corpus.series import Corpus
from lexcli.corpus.sources import CorpusLike
from lexcli.tables.table import Row, Table

BLOCK_CLASSES = 40


@dataclass(frozen=True, eq=False)
class Pairs:
    """Tables of classes at two positions of the window, with the first class down the rows."""

    count: Floats
    probability: Floats
    coupling: Floats
    """The pure interaction in bits: negative where the classes attract."""

    @cached_property
    def energy(self) -> Floats:
        return 0 - np.log2(self.probability)


@dataclass(frozen=True, eq=False)
class Listing:
    """A table that was asked for in place of the pairs."""

    kind: str
    """The setting that asked for it: spins, tree, generate or score."""
    rows: Table
    summary: Row = field(default_factory=dict)
    """What it adds to the grammar's summary."""


@dataclass(frozen=True, eq=False, repr=False)
class Grammar(Result):
    """A fitted grammar. Symbol s of the corpus's alphabet is in the class `names[labels[s]]`."""

    hierarchy: Hierarchy
    labels: Integers
    names: list[str]
    windows: Windows
    model: Model
    listing: Listing | None = None
    seed: int | None = None
    """Of the sample of the corpus or the synthetic sentences, if either was drawn."""

    @classmethod
    def fit(
        cls,
        hierarchy: Hierarchy,
        labels: Integers,
        names: list[str] | None = None,
        progress: Progress = unwatched,
    ) -> Self:
        names = names or class_names(labels, hierarchy.corpus.alphabet, hierarchy.counts)
        windows = hierarchy.windows.merged(labels)
        model = hierarchy.fitter.windows(windows, np.bincount(labels), progress=progress)
        if not model.converged:
            notes.warning(f"The fit did not converge, so it is rough: raise {mention('penalty')}.")
        return cls(hierarchy, labels, names, windows, model)

    def at(self, classes: int | None, progress: Progress = unwatched) -> Self:
        """The same corpus's grammar at another level of the dendrogram."""
        other = self.fit(self.hierarchy, self.hierarchy.level(classes), progress=progress)
        return replace(other, seed=self.seed)

    @property
    def corpus(self) -> Corpus:
        return self.hierarchy.corpus

    @cached_property
    def classes(self) -> dict[str, list[str]]:
        """The symbols of each class, by its name."""
        [groups] = groups_of(self.labels[None], self.corpus.alphabet)
        return dict(zip(self.names, groups, strict=True))

    @cached_property
    def pairs(self) -> dict[tuple[int, int], Pairs]:
        """The tables for every two positions, counted from 1. Neighbours are at (1, 2)."""
        tables = {}
        for table, (first, second) in enumerate(self.model.positions):
            count = self.windows.pair_counts(first, second)
            if self.model.width == 2:
                probability = np.exp2(-self.model.tables[0])
            else:
                smoothing = self.hierarchy.fitter.smoothing
                probability = smoothed(count, smoothing, np.bincount(self.labels))
            coupling = self.model.coupling(table, probability)
            tables[first + 1, second + 1] = Pairs(count, probability, coupling)
        return tables

    @cached_property
    def rows(self) -> Table:
        """A row for each pair of classes, and in longer windows for every two positions.

        The settings `spins`, `tree`, `generate` and `score` give their own table instead.
        """
        return Table.join(self.row_blocks())

    def row_blocks(self) -> Iterator[Table]:
        """`rows` a few at a time, since a large vocabulary has millions."""
        if self.listing:
            yield self.listing.rows
            return
        size = len(self.names)
        for (first, second), pairs in self.pairs.items():
            for start in range(0, size, BLOCK_CLASSES):
                block = slice(start, start + BLOCK_CLASSES)
                names = self.names[block]
                columns: dict[str, Any] = {
                    "first": [name for name in names for _ in range(size)],
                    "second": self.names * len(names),
                    "count": pairs.count[block].astype(int).ravel().tolist(),
                    "probability": pairs.probability[block].ravel().tolist(),
                    "energy": pairs.energy[block].ravel().tolist(),
                    "coupling": pairs.coupling[block].ravel().tolist(),
                }
                if self.model.width > 2:
                    columns["first_position"] = [first] * size * len(names)
                    columns["second_position"] = [second] * size * len(names)
                yield self._table(columns)

    @cached_property
    def summary(self) -> Table:
        """One row: the corpus, the settings as used, and how well the model fits."""
        return self.assess()

    def assess(self, progress: Progress = unwatched) -> Table:
        """`summary`, with progress: held-out bits take a second fit."""
        hierarchy, model, used = self.hierarchy, self.model, self.hierarchy.settings_used
        held_out: Sequence[float | None] = (None, None)
        if hierarchy.held_out:
            lumped = hierarchy.held_out.bits(hierarchy.fitter, self.labels, model, progress)
            naming = held_out_naming_bits(self.corpus, hierarchy.held_out.held)
            held_out = [bits + naming for bits in lumped]
        row = {
            "corpus": self.corpus.name,
            "symbols": self.corpus.symbols,
            "classes": len(self.names),
            "pairs": int(hierarchy.counts.sum()),
            "information": mutual_information(merged(hierarchy.counts, self.labels)),
            "kl": model.divergence(self.windows),
            "converged": model.converged,
            "iterations": model.iterations,
            "held_out_bits": held_out[0],
            "held_out_bits_pairs": held_out[1],
            **(self.listing.summary if self.listing else {}),
            "moves": used["moves"],
            "window": model.width,
            **{name: used[name] for name in ("smoothing", "penalty", "cluster_on")},
            **recorded(self.corpus, hierarchy.reading),
            "seed": self.seed,
            "partition": list(self.classes.values()),
        }
        return vars(self).setdefault("summary", Table.from_rows([row]))  # type: ignore[no-any-return]

    @property
    def spin_matrix(self) -> Floats:
        """The paper's 2K × 2K matrix J, where bits s of 0 or 1 have the energy sᵀJs in nats."""
        if self.model.spins is None:
            raise SettingError("moves", "must be flip for there to be a spin matrix")
        return self.model.spins

    @property
    def spins(self) -> Table:
        """A row for each entry of `spin_matrix`."""
        entries = self.spin_matrix.ravel().tolist()
        spins = list(product((1, 2), self.names))
        cells = [(*first, *second) for first, second in product(spins, spins)]
        return self._table(
            {
                "first": [cell[1] for cell in cells],
                "second": [cell[3] for cell in cells],
                "first_position": [cell[0] for cell in cells],
                "second_position": [cell[2] for cell in cells],
                "j": entries,
                "basis": ["0 or 1"] * len(cells),
            }
        )

    @property
    def tree(self) -> Table:
        """The dendrogram's merges in order. `left`, `right`, `height` and `size` are a linkage."""
        alphabet, linkage = self.corpus.alphabet, self.hierarchy.dendrogram.linkage
        left, right, _, sizes = linkage.T.astype(int).tolist()
        groups = [[symbol] for symbol in alphabet]
        for first, second in zip(left, right, strict=True):
            groups.append(groups[first] + groups[second])
        return self._table(
            {
                "node": list(range(len(alphabet), len(groups))),
                "left": left,
                "right": right,
                "height": linkage[:, 2].tolist(),
                "size": sizes,
                "classes": list(range(len(linkage), 0, -1)),
                "left_symbols": [groups[node] for node in left],
                "right_symbols": [groups[node] for node in right],
            }
        )

    def generate(
        self, count: int = 1, seed: int | None = None, progress: Progress = unwatched
    ) -> Table:
        """Synthetic sentences, each with its symbols joined by spaces."""
        count, seed = SENTENCES.check(count), resolve_seed(seed)
        random, end = np.random.default_rng(seed), self.corpus.end
        openings = self.labels[sentences.draw_openings(self.hierarchy.windows, end, count, random)]
        written = sentences.generate(self.model, self.labels, end, openings, random, progress)
        alphabet = np.array(self.corpus.alphabet, object)
        return self._table(
            {
                "sentence": list(range(1, count + 1)),
                "length": [len(symbols) for symbols in written],
                "text": [" ".join(alphabet[symbols].tolist()) for symbols in written],
                "seed": [seed] * count,
            }
        )

    def score(self, text: CorpusLike, progress: Progress = unwatched) -> Table:
        """The energy and surprisal of each sentence of another text, in bits."""
        read = read_like(text, self.corpus, self.hierarchy.reading, progress=progress)
        return self.scores_of(read, progress).rows

    def scores_of(self, text: Corpus, progress: Progress = unwatched) -> Listing:
        """`score` with its summary, for a text that is already read."""
        columns, summary = score(self, text.whole, progress)
        return Listing("score", self._table(columns), summary)

    def save_partition(self, path: PathLike) -> None:
        """Write the classes as a file that `partition` reads."""
        write_partition(path, self.classes)

    def _table(self, columns: dict[str, Any]) -> Table:
        return Table({**columns, "corpus": [self.corpus.name] * len(Table(columns))})

    def headline(self) -> str:
        return f"{self.corpus.name}, {len(self.labels):,} symbols in {len(self.names):,} classes"

    def view(self) -> View:
        return grammar_view([self])
