"""Measure the lexicon of any corpus or table of word counts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lexcli.analyses.lexicon.counts import read_counts
from lexcli.analyses.lexicon.draws import Counted, interval, mean_over_draws
from lexcli.analyses.lexicon.estimation import margin_from_counts, margin_from_lines
from lexcli.analyses.lexicon.result import Lexicon, Lexicons, by_corpus
from lexcli.analyses.lexicon.settings import (
    DEFAULT_DRAWS,
    CorpusOrTableSettings,
    HeldSettings,
    LawSettings,
)
from lexcli.analyses.lexicon.statistics import measure
from lexcli.core.calls import public, take_settings
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.names import Names
from lexcli.core.progress import Progress, notes, unwatched
from lexcli.core.seeds import derive_seed, resolve_seed
from lexcli.core.wording import mention
from lexcli.core.workers import resolve_jobs
from lexcli.corpus.assembly import holds_messages, read_source
from lexcli.corpus.objects import word_counts
from lexcli.corpus.padding import find_fillers, padding_tokens
from lexcli.corpus.reading import check_case, follow, gather
from lexcli.corpus.sampling import draw_generator, sample_size
from lexcli.corpus.sources import READY, CorpusLike, Source
from lexcli.tables.table import Row


@public(CorpusOrTableSettings, HeldSettings, LawSettings)
def lexicon(
    *corpora: CorpusLike,
    fit: bool = False,
    laws: bool = False,
    frequencies: bool = False,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Lexicons:
    """Count every word of each corpus, or the classes of the embedded sample, and measure them.

    A corpus is a path, a sequence of messages or of sentences of (word, tag), or a dict of counts.
    `fit` adds the FiLex process that fits best, and `laws` those of Zipf, Heaps and abbreviation.
    `settings` are the options of `lexcli lexicon`, such as `end_token=0` or `sample="smallest"`.
    """
    held = take_settings(HeldSettings, settings)
    unit = take_settings(LawSettings, settings).unit
    reading, seed, jobs = CorpusOrTableSettings.of(settings), resolve_seed(seed), resolve_jobs(jobs)
    for name, value in held.columns().items():
        if not fit and value != getattr(HeldSettings(), name):
            raise SettingError(name, f"matters only to a fit of FiLex: add {mention('fit', True)}")
    if not laws:
        refuse_unused(f"matters only to the laws: add {mention('laws', True)}", unit=unit)
    if reading.sample is None:
        refuse_unused(f"matters only with {mention('sample')}", draws=reading.draws)

    sources = gather(corpora, reading, pool, label)
    advance = follow(sources, progress)
    wholes = [_count(source, reading, advance) for source in sources]
    if corpora_read := [whole.corpus for whole in wholes if whole.corpus]:
        check_case(reading, corpora_read)
    size = sample_size({each.name: each.tokens for each in wholes}, reading.sample)
    if size:
        reading = replace(reading, sample=size, draws=reading.draws or DEFAULT_DRAWS)
    lexicons = []
    for done, (source, whole) in enumerate(zip(sources, wholes, strict=True)):
        report = by_corpus(progress, done, len(wholes))
        measured = _measure(
            whole, reading, _unit(whole, unit) if laws else None, seed, jobs, report
        )
        if whole.corpus and holds_messages(source):
            measured = replace(measured, fillers=find_fillers(whole.corpus))
        lexicons.append(measured)
    result = Lexicons(lexicons, reading, seed, frequencies)
    if not fit:
        return result
    result = result.fitted(held, jobs, progress)
    if held.size is None:
        notes.warning(
            "Taking S to be the number of words seen. "
            f"If the speakers had more to choose from, give {mention('size')}."
        )
    return result


def _unit(whole: Counted, unit: str | None) -> str:
    if unit == "messages" and whole.corpus is None:
        raise SettingError("unit", f"{whole.name} is a table of counts, which has no messages")
    return unit or ("messages" if whole.corpus and whole.symbols == "tokens" else "words")


def _measure(
    whole: Counted,
    reading: CorpusOrTableSettings,
    unit: str | None,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> Lexicon:
    """The lexicon of the corpus or of its samples and, given their `unit`, its laws."""
    size, draws, laws = int(reading.sample or whole.tokens), reading.draws or 1, None

    def draw(number: int) -> Counted:
        return whole.draw(size, draw_generator(seed, number)) if reading.sample else whole

    if reading.sample:
        statistics = mean_over_draws(whole, size, draws, seed, jobs, progress)
    else:
        statistics = _statistics(whole, derive_seed(seed, "halves"), progress)
    if unit:
        from lexcli.analyses.lexicon.laws import Laws  # Only fits need numba.

        laws = Laws.of(draw, draws, unit, derive_seed(seed, "laws"), jobs, progress)
    first = draw(0)
    order = np.argsort(-first.counts, kind="stable")[: np.count_nonzero(first.counts)]
    words = [first.words[index] for index in order.tolist()]
    case, counts = whole.corpus.case if whole.corpus else None, first.counts[order]
    return Lexicon(first.name, first.symbols, case, words, counts, statistics, laws=laws)


def _count(
    source: Source, reading: CorpusOrTableSettings, advance: Callable[[int], None]
) -> Counted:
    tables = [file.format == "counts" for file in source.files]
    if all(tables):
        return _count_tables(source, reading, advance)
    if any(tables):
        raise InputError(f"{source.name}: tables of counts cannot be pooled with running text")
    if not holds_messages(source) and source.files[0].format != READY:
        reading = replace(reading, symbols=reading.symbols or "words")
    return Counted.of(read_source(source, reading, advance).whole)


def _count_tables(
    source: Source, reading: CorpusOrTableSettings, advance: Callable[[int], None]
) -> Counted:
    if reading.symbols not in (None, "words", "tokens"):
        raise SettingError("symbols", f"{source.name} is a table, which has only its own words")
    totals: Counter[str] = Counter()
    spelled = reading.symbols != "tokens"
    for file in source.files:
        if file.content is not None:
            totals.update(word_counts(file.content))
            continue
        table = read_counts(file.path, reading, advance)
        if not table.spelled and len(source.files) > 1:
            raise InputError(f"{file.path} has counts with no words, so it cannot be pooled")
        spelled &= table.spelled
        totals.update(table)
    for listing in source.listings:
        listing.report()
    for token in padding_tokens(reading.padding, totals, source.name):
        del totals[token]
    if not any(totals.values()):
        raise InputError(f"{source.name} has no word with a count above zero")
    words = sorted(totals)
    counts = np.array([totals[word] for word in words])
    return Counted(source.name, reading.symbols or "words", words, counts, None, spelled)


def _statistics(whole: Counted, seed: int, progress: Progress) -> Row:
    margin = None  # If no word repeats, the estimate follows from the length alone.
    if whole.counts.max() > 1 and whole.corpus:
        margin = margin_from_lines(whole.corpus, seed, progress)
    elif whole.counts.max() > 1:
        margin = margin_from_counts(-np.sort(-whole.counts[whole.counts > 0]), seed, progress)
    row: Row = {}
    for name, value in measure(whole.counts, whole.corpus).items():
        row[name] = value
        if name == "entropy_corrected":
            row |= interval(name, value, margin)
    return row
