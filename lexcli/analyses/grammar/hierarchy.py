"""A corpus counted once, with what all its grammars share: the finest model and the dendrogram."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Text, Windows, default_smoothing
from lexcli.analyses.grammar.maxent.fitting import Fitter, HeldOut
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.analyses.grammar.partitions import Dendrogram
from lexcli.analyses.grammar.settings import CLASSES, FitSettings
from lexcli.core.arrays import Floats, Integers
from lexcli.core.errors import SettingError
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress
from lexcli.core.settings import Settings, parameters
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import CorpusSettings

Source = PathLike | Corpus
Own = TypeVar("Own", bound=Settings)


def split_settings(own: type[Own], given: Mapping[str, Any]) -> tuple[CorpusSettings, Own]:
    """Users' keywords, as the settings of the corpus and those of the command."""
    reading, known = parameters(CorpusSettings), [*parameters(CorpusSettings), *parameters(own)]
    for name in given.keys() - known:
        raise SettingError(name, f"is not a setting; the settings are {', '.join(known)}")
    return (
        CorpusSettings.of({name: given[name] for name in given if name in reading}),
        own.of({name: given[name] for name in given if name not in reading}),
    )


def gather_corpora(
    sources: Sequence[Source],
    reading: CorpusSettings,
    pool: bool,
    progress: Progress,
) -> list[Corpus]:
    """Read the paths among `sources`. With none at all, the embedded sample serves."""
    paths = [source for source in sources if isinstance(source, str | os.PathLike)]
    ready = [source for source in sources if isinstance(source, Corpus)]
    if len(paths) + len(ready) < len(sources):
        raise SettingError(
            "corpus", "must be a path or a Corpus; give several as separate arguments"
        )
    if ready and (paths or (pool and len(ready) > 1)):
        raise SettingError("corpus", "that is already read cannot be pooled, or mixed with paths")
    return ready or read_corpora(paths, reading, pool=pool, progress=progress)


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

    @cached_property
    def finest(self) -> Model:
        """The model of pairs in which every symbol is a class."""
        return self.fitter.pairs(self.counts, np.ones(self.text.size, np.int64))

    @cached_property
    def dendrogram(self) -> Dendrogram:
        return Dendrogram.of(self.finest.tables[0])

    @cached_property
    def windows(self) -> Windows:
        windows = Windows.of(self.text, self.width)
        if not len(windows.counts):
            raise SettingError("window", f"is longer than any file of {self.corpus.name}")
        return windows

    @cached_property
    def held_out(self) -> HeldOut | None:
        return HeldOut.of(self.text, self.width)

    def level(self, classes: int | None) -> Integers:
        """The dendrogram's partition into so many classes; for None, into single symbols."""
        size = self.text.size
        classes = CLASSES.check(classes) or size
        if classes > size:
            raise SettingError(
                "classes",
                f"must be at most {size}, the symbols of {self.corpus.name}, not {classes}",
            )
        return np.arange(size) if classes == size else self.dendrogram.level(classes)
