"""Measure the lexicon of any corpus or table of word counts."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.analyses.lexicon.counts import read_counts
from lexcli.analyses.lexicon.estimation import (
    corrected_entropy,
    margin_from_counts,
    margin_from_lines,
)
from lexcli.analyses.lexicon.settings import CorpusOrTableSettings, HeldSettings
from lexcli.analyses.lexicon.statistics import LineStatistics
from lexcli.core.arrays import Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.files import PathLike
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.seeds import derive_seed, resolve_seed
from lexcli.core.settings import parameters
from lexcli.corpus.padding import Fillers, find_fillers, padding_tokens
from lexcli.corpus.reading import follow, holds_messages, read_source
from lexcli.corpus.sample import load_sample
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import NO_PADDING
from lexcli.corpus.sources import Source, find_sources
from lexcli.measures.entropy import entropy
from lexcli.tables.table import Row, Table

if TYPE_CHECKING:
    from lexcli.analyses.lexicon.fit import FilexFit


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The words of one corpus, commonest first, and what was measured on them."""

    name: str
    symbols: str
    words: Sequence[str]
    counts: Integers
    margin: float | None
    """Half the width of the 95% interval of the corrected entropy, where there is enough text."""
    lines: LineStatistics = LineStatistics()  # noqa: RUF009
    fillers: Fillers = Fillers()  # noqa: RUF009
    fit: "FilexFit | None" = None

    def row(self) -> Row:
        plain, corrected = entropy(self.counts), corrected_entropy(self.counts)
        lines, margin, bigram = self.lines, self.margin, self.lines.bigram_entropy
        return {
            "corpus": self.name,
            "tokens": int(self.counts.sum()),
            "lines": lines.lines,
            "unique_tokens": len(self.words),
            "unique_lines": lines.unique_lines,
            "entropy": plain,
            "entropy_corrected": corrected,
            "entropy_corrected_low": None if margin is None else max(0.0, corrected - margin),
            "entropy_corrected_high": None if margin is None else corrected + margin,
            "entropy_normalized": plain / math.log2(len(self.words)) if plain else None,
            "entropy_per_line": lines.tokens_per_line and plain * lines.tokens_per_line,
            "bigram_entropy": bigram,
            "conditional_entropy": None if bigram is None else bigram - plain,
            "message_entropy": lines.message_entropy,
            "tokens_per_line": lines.tokens_per_line,
            "tokens_per_line_sd": lines.tokens_per_line_sd,
            "apparent_end_token": self.fillers.end,
            "apparent_padding": self.fillers.padding,
            **({} if self.fit is None else self.fit.columns()),
            "symbols": self.symbols,
        }

    def frequencies(self) -> Table:
        """A row per word."""
        size = len(self.words)
        return Table(
            {
                "corpus": [self.name] * size,
                "rank": list(range(1, size + 1)),
                "word": list(self.words),
                "count": self.counts.tolist(),
                "probability": (self.counts / self.counts.sum()).tolist(),
            }
        )


@dataclass(frozen=True, eq=False)
class Lexicons:
    lexicons: Sequence[Lexicon]
    reading: CorpusOrTableSettings
    seed: int

    @property
    def rows(self) -> Table:
        """A row per corpus."""
        settings = {"padding": self.reading.padding, "seed": self.seed}
        return Table.from_rows(each.row() | settings for each in self.lexicons)

    @property
    def frequencies(self) -> Table:
        """A row per word of each corpus."""
        return Table.join(each.frequencies() for each in self.lexicons)


def lexicon(
    *corpora: PathLike,
    fit: bool = False,
    pool: bool = False,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Lexicons:
    """Count every word of each corpus, or the classes of the embedded sample, and measure them.

    `fit` adds the FiLex process that best explains the counts. `settings` are the options of
    `lexcli lexicon`, such as `padding="0"` or `size=64`.
    """
    held_names = parameters(HeldSettings).keys() & settings.keys()
    held = HeldSettings.of({name: settings.pop(name) for name in held_names})
    reading, seed = CorpusOrTableSettings.of(settings), resolve_seed(seed)
    for name, value in held.columns().items():
        if not fit and value != getattr(HeldSettings(), name):
            raise SettingError(name, "matters only to a fit of FiLex: add --fit")

    sources = find_sources(corpora, reading, pool)
    advance, resampling = follow(sources, progress), derive_seed(seed, "halves")
    measured = [_measure(source, reading, resampling, advance) for source in sources]
    if not corpora:
        measured = [_measure_corpus(load_sample(reading.symbols), resampling, advance)]
    if fit:
        measured = [_fit(each, held, derive_seed(seed, "fit"), jobs, progress) for each in measured]
    return Lexicons(measured, reading, seed)


def _measure(
    source: Source, reading: CorpusOrTableSettings, seed: int, advance: Callable[[int], None]
) -> Lexicon:
    tables = [file.format == "counts" for file in source.files]
    if all(tables):
        return _measure_tables(source, reading, seed, advance)
    if any(tables):
        raise InputError(f"{source.name}: tables of counts cannot be pooled with running text")
    messages = holds_messages(source)
    symbols = reading.symbols or ("tokens" if messages else "words")
    corpus = read_source(source, replace(reading, symbols=symbols), advance)
    fillers = find_fillers(corpus) if messages else Fillers()
    if fillers != Fillers() and reading.padding != NO_PADDING:
        notes.warning(
            f"{source.name}: {fillers}, and is counted like any other. "
            f"To remove it, use {fillers.option(reading.padding)}."
        )
    return replace(_measure_corpus(corpus, seed, advance), fillers=fillers)


def _measure_corpus(corpus: Corpus, seed: int, advance: Callable[[int], None]) -> Lexicon:
    counts = corpus.counts()
    counts[corpus.end] = 0
    lines = LineStatistics.of(corpus)
    margin = margin_from_lines(corpus, seed, lambda *_: advance(0))
    return Lexicon(corpus.name, corpus.symbols, *_rank(corpus.alphabet, counts), margin, lines)


def _measure_tables(
    source: Source, reading: CorpusOrTableSettings, seed: int, advance: Callable[[int], None]
) -> Lexicon:
    if reading.symbols not in (None, "words", "tokens"):
        raise SettingError("symbols", f"{source.name} is a table, which has only its own words")
    totals: Counter[str] = Counter()
    for file in source.files:
        totals.update(read_counts(file.path, reading.encoding, advance))
    for token in padding_tokens(reading.padding, totals, source.name):
        del totals[token]
    if not any(totals.values()):
        raise InputError(f"{source.name} has no word with a count above zero")
    names = sorted(totals)
    words, counts = _rank(names, np.array([totals[name] for name in names]))
    margin = margin_from_counts(counts, seed, lambda *_: advance(0))
    return Lexicon(source.name, reading.symbols or "words", words, counts, margin)


def _rank(names: Sequence[str], counts: Integers) -> tuple[list[str], Integers]:
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return [names[index] for index in order.tolist()], counts[order]


def _fit(
    measured: Lexicon, held: HeldSettings, seed: int, jobs: int | None, progress: Progress
) -> Lexicon:
    from lexcli.analyses.lexicon.fit import fit_filex  # Only a fit needs numba.

    fitted = fit_filex(measured.counts, held, seed, jobs, progress)
    if held.size is None:
        notes.warning(
            f"{measured.name}: taking S = {fitted.size}, the words seen. "
            "If the speakers had more to choose from, give --size."
        )
    return replace(measured, fit=fitted)
