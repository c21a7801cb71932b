"""`lexcli.grammar` and `lexcli.grammars`: fit grammars to corpora, or compare the corpora."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import signature
from itertools import chain
from typing import Any, overload

from lexcli.analyses.grammar.corpora import on_one_alphabet, read_for_fitting
from lexcli.analyses.grammar.distances import Distances
from lexcli.analyses.grammar.fitted import Grammar, Listing
from lexcli.analyses.grammar.hierarchy import Hierarchy
from lexcli.analyses.grammar.partition_files import (
    Partition,
    apply_partition,
    check_files,
    read_partition,
)
from lexcli.analyses.grammar.settings import CLASSES, SENTENCES, GrammarSettings, refuse_changed
from lexcli.analyses.grammar.view import grammar_view
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.calls import public, take_settings
from lexcli.core.errors import SettingError, refuse_unused
from lexcli.core.files import PathLike
from lexcli.core.names import Names
from lexcli.core.progress import Progress, notes, part_of, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.wording import mention
from lexcli.core.workers import resolve_jobs
from lexcli.corpus.reading import read_like, read_whole
from lexcli.corpus.settings import CorpusSettings
from lexcli.corpus.sources import CorpusLike
from lexcli.tables.table import Table

_OF_THE_SAMPLE = ("symbols", "case", "sample", "vocabulary")


@dataclass(frozen=True, eq=False, repr=False)
class Grammars(Result, Sequence[Grammar]):
    """A grammar for each corpus, as a sequence, with their tables joined."""

    fitted: list[Grammar]

    def __len__(self) -> int:
        return len(self.fitted)

    @overload
    def __getitem__(self, index: int) -> Grammar: ...
    @overload
    def __getitem__(self, index: slice) -> list[Grammar]: ...
    def __getitem__(self, index: int | slice) -> Grammar | list[Grammar]:
        return self.fitted[index]

    @cached_property
    def rows(self) -> Table:
        return Table.join(self.row_blocks())

    def row_blocks(self) -> Iterator[Table]:
        return chain.from_iterable(each.row_blocks() for each in self)

    @cached_property
    def summary(self) -> Table:
        """A row for each corpus."""
        return Table.join(each.summary for each in self)

    def headline(self) -> str:
        return ", ".join(each.corpus.name for each in self)

    def view(self) -> View:
        return grammar_view(self)


@public(CorpusSettings, GrammarSettings)
def grammars(
    *corpora: CorpusLike,
    classes: int | None = None,
    partition: Partition | None = None,
    save_partition: PathLike | None = None,
    overwrite: bool = False,
    spins: bool = False,
    tree: bool = False,
    generate: int | None = None,
    score: CorpusLike | None = None,
    distances: bool = False,
    pool: bool | None = None,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Grammars | Distances:
    """Fit a maximum-entropy grammar to each corpus, or to the embedded sample: `lexcli grammar`.

    `classes` picks a level of the dendrogram. `partition` gives your own classes: a file, a dict
    from symbol to class, or lists of symbols. `spins`, `tree`, `generate` or `score` makes the
    result's `rows` that table, in place of the pairs. With `distances` nothing is fitted, and the
    result compares the corpora. `settings` are the other options, such as `symbols="words"`.
    """
    reading = take_settings(CorpusSettings, settings)
    fitting = GrammarSettings.of(settings)
    classes, count, jobs = CLASSES.check(classes), SENTENCES.check(generate), resolve_jobs(jobs)
    scoring = score is not None
    asked = _one_of(spins=spins, tree=tree, generate=count, score=scoring, distances=distances)
    _one_of(classes=classes, partition=partition is not None)
    if spins and fitting.moves != "flip":
        raise SettingError("spins", f"needs {mention('moves', 'flip')}, which fits the spin glass")
    if distances:
        _check_comparison(len(corpora), fitting, bool(pool), classes, save_partition)
    if count or reading.sample:
        seed = resolve_seed(seed)
    elif seed is not None:
        notes.info(f"Nothing is drawn at random here, so seed {resolve_seed(seed)} has no effect.")
        seed = None
    texts = [*corpora, score] if score is not None else corpora
    several = len(corpora) > 1 and not pool
    saved = check_files(texts, reading, partition, save_partition, overwrite, several)

    own = None if partition is None else read_partition(partition)
    options: dict[str, Any] = {
        "pool": bool(pool),
        "label": label,
        "seed": seed,
        "progress": progress,
    }
    if distances:
        wholes = read_whole(corpora, reading, any_alphabet=own is None, **options)
        shared = on_one_alphabet(wholes, reading.vocabulary, own)
        del wholes
        labels = None if own is None else apply_partition(own, shared[0])[0]
        return Distances.of(shared, labels, reading, seed, progress)
    counted = reading
    if scoring and not corpora:  # The options for files are then the scored text's alone.
        counted = CorpusSettings.of({name: getattr(reading, name) for name in _OF_THE_SAMPLE})
    read = read_for_fitting(corpora, counted, own, **options)

    # Whatever can be refused is, for every corpus, before any is fitted.
    hierarchies = [Hierarchy(each, reading, fitting, fitting.window, jobs) for each in read]
    partitions = [None if own is None else apply_partition(own, each) for each in read]
    for hierarchy, given in zip(hierarchies, partitions, strict=True):
        hierarchy.check_fit(len(given[1]) if given else classes, clustered=tree or bool(classes))
    kinds = {(corpus.symbols, corpus.case): corpus for corpus in read}
    scored = {
        kind: read_like(score, corpus, reading, progress=progress)
        for kind, corpus in kinds.items()
        if score is not None
    }

    fitted = []
    for number, (hierarchy, given) in enumerate(zip(hierarchies, partitions, strict=True)):
        progress(number, len(read))
        report = part_of(progress, number, len(read), 0) if several else progress
        labels, names = given or (hierarchy.level(classes), None)
        each = Grammar.fit(hierarchy, labels, names, report)
        listing = None
        if scoring:
            listing = each.scores_of(scored[each.corpus.symbols, each.corpus.case], report)
        elif count:
            listing = Listing(asked, each.generate(count, seed, report))
        elif asked:
            listing = Listing(asked, each.spins if spins else each.tree)
        fitted.append(replace(each, listing=listing, seed=seed))
        fitted[-1].assess(report)
    if saved:
        fitted[0].save_partition(saved)
    return Grammars(fitted)


def grammar(
    *corpora: CorpusLike, pool: bool | None = None, distances: bool = False, **options: Any
) -> Grammar | Grammars | Distances:
    """As `grammars`, with the corpora pooled into one, whose `Grammar` is the result.

    With `distances`, or `pool=False`, they stay apart, and the result is that of `grammars`.
    """
    pool = not distances if pool is None else pool
    result = grammars(*corpora, pool=pool, distances=distances, **options)
    return result[0] if pool and isinstance(result, Grammars) else result


# It takes every keyword of `grammars`, and editors should know.
vars(grammar).update(
    vars(grammars),
    __signature__=signature(grammars).replace(return_annotation=Grammar | Grammars | Distances),
)


def _one_of(**options: object) -> str:
    """The name of the option that is given, if any."""
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise SettingError(given[0], f"cannot be given with {mention(given[1])}; choose one")
    return given[0] if given else ""


def _check_comparison(
    count: int, fitting: GrammarSettings, pool: bool, classes: int | None, saved: PathLike | None
) -> None:
    if count < 2 or pool:
        raise SettingError("distances", "compares corpora: give two or more, and do not pool them")
    reason = f"shapes a grammar, and {mention('distances')} compares pairs as they were counted"
    refuse_changed(fitting, reason, *fitting.columns())
    refuse_unused(
        f"would differ from corpus to corpus. Give all the same with {mention('partition')}",
        classes=classes,
    )
    refuse_unused(f"needs a grammar, and {mention('distances')} fits none", save_partition=saved)
