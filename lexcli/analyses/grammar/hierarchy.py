"""A corpus counted once, with what all its grammars share: the finest model and the dendrogram."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Text, Windows, default_smoothing
from lexcli.analyses.grammar.maxent.fitting import Fitter, HeldOut
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.analyses.grammar.partitions import Dendrogram
from lexcli.analyses.grammar.settings import CLASSES, FitSettings
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import SettingError
from lexcli.core.settings import Value
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import DEFAULT_VOCABULARY, CorpusSettings


def text_of(corpus: Corpus) -> Text:
    return Text(corpus.series, len(corpus.alphabet), corpus.end, np.asarray(corpus.file_starts))


@dataclass(frozen=True, eq=False)
class Hierarchy:
    corpus: Corpus
    reading: CorpusSettings
    settings: FitSettings
    width: int = 2
    jobs: int | None = None

    @cached_property
    def text(self) -> Text:
        return text_of(self.corpus)

    @cached_property
    def counts(self) -> Floats:
        """How often each symbol is followed by each."""
        return self.text.pair_counts()

    @cached_property
    def fitter(self) -> Fitter:
        given, pairs = self.settings, float(self.counts.sum())
        smoothing = given.smoothing or default_smoothing(self.counts)
        return Fitter.of(given.moves, self.width, smoothing, given.penalty, pairs, self.jobs)

    @property
    def settings_used(self) -> dict[str, Value]:
        """The settings with their defaults resolved, such that they give the same result again."""
        corpus, fitter = self.corpus, self.fitter
        kept = len(corpus.alphabet) - 1
        vocabulary = max(kept, DEFAULT_VOCABULARY) if corpus.rest is None else kept - 1
        resolved: dict[str, Value] = {
            "symbols": corpus.symbols,
            "case": corpus.case,
            "sample": corpus.sample,
            "vocabulary": self.reading.vocabulary or vocabulary,
            "smoothing": fitter.smoothing if self.settings.smooths else None,
            "penalty": fitter.penalty,
        }
        return self.reading.columns() | self.settings.columns() | resolved

    @cached_property
    def finest(self) -> Model:
        """The model of pairs in which every symbol is a class."""
        return self.fitter.pairs(self.counts, np.ones(self.text.size, np.int64))

    @property
    def probabilities(self) -> Floats:
        """The finest model's table."""
        table: Floats = np.exp2(-self.finest.tables[0])
        return table

    @cached_property
    def dendrogram(self) -> Dendrogram:
        if self.settings.cluster_on == "couplings":
            return Dendrogram.of_couplings(self.counts)
        return Dendrogram.of(self.probabilities)

    @property
    def has_dendrogram(self) -> bool:
        """A spin glass may be fitted to a user's few classes, where the symbols are too many."""
        return self.settings.cluster_on == "couplings" or self.fitter.fits(self.text.size)

    @cached_property
    def windows(self) -> Windows:
        return Windows.of(self.text, self.width)

    @cached_property
    def held_out(self) -> HeldOut | None:
        return HeldOut.of(self.text, self.width)

    def check_classes(self, classes: int | None) -> int:
        """A number of classes that the symbols can make; for None, one for each."""
        size = self.text.size
        classes = CLASSES.check(classes) or size
        if classes > size:
            raise SettingError(
                "classes",
                f"must be at most {size}, the symbols of {self.corpus.name}, not {classes}",
            )
        return classes

    def check_fit(self, classes: int | None, clustered: bool) -> None:
        """Refuse a grammar that cannot be fitted, or whose dendrogram is wanted and cannot be."""
        self.fitter.check_size(self.check_classes(classes), self.width)
        if clustered and not self.has_dendrogram:
            self.fitter.check_size(self.text.size)
        if not len(self.windows.counts):
            raise SettingError("window", f"is longer than any file of {self.corpus.name}")

    def level(self, classes: int | None) -> Integers:
        """The dendrogram's partition into so many classes; for None, into single symbols."""
        classes = self.check_classes(classes)
        return np.arange(classes) if classes == self.text.size else self.dendrogram.level(classes)
