"""What `lexicon` gives: the words and measures of each corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from lexcli.analyses.lexicon.settings import CorpusOrTableSettings, HeldSettings
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.arrays import Integers
from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress
from lexcli.core.seeds import derive_seed
from lexcli.corpus.padding import Fillers
from lexcli.tables.table import Row, Table

if TYPE_CHECKING:
    from lexcli.analyses.lexicon.fit import FilexFit
    from lexcli.analyses.lexicon.laws import Laws


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """The words of one corpus or of its first sample, commonest first, and what was measured."""

    name: str
    symbols: str
    case: str | None
    words: Sequence[str]
    counts: Integers
    statistics: Row
    fillers: Fillers = Fillers()  # noqa: RUF009
    fit: "FilexFit | None" = None
    laws: "Laws | None" = None

    def row(self) -> Row:
        return {
            "corpus": self.name,
            **self.statistics,
            "apparent_end_token": self.fillers.end,
            "apparent_padding": self.fillers.padding,
            **({} if self.fit is None else self.fit.columns()),
            **({} if self.laws is None else self.laws.columns()),
            "symbols": self.symbols,
            "case": self.case,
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


@dataclass(frozen=True, eq=False, repr=False)
class Lexicons(Result):
    lexicons: Sequence[Lexicon]
    reading: CorpusOrTableSettings
    """The settings as used: `sample` and `draws` are numbers, or None."""
    seed: int
    by_word: bool = False

    @cached_property
    def summary(self) -> Table:
        """A row per corpus."""
        names = ("padding", "end_token", *(("sample", "draws") if self.reading.sample else ()))
        settings = {name: getattr(self.reading, name) for name in names} | {"seed": self.seed}
        return Table.from_rows(each.row() | settings for each in self.lexicons)

    @cached_property
    def frequencies(self) -> Table:
        """A row per word of each corpus."""
        return Table.join(each.frequencies() for each in self.lexicons)

    @cached_property
    def heaps(self) -> Table:
        """Heaps' curve of each corpus: the `unique_tokens` expected among so many `tokens`."""
        rows = []
        for each in self.lexicons:
            if each.laws is None:
                raise SettingError("laws", "must be asked for, to have Heaps' curve")
            sizes, types = (column.tolist() for column in each.laws.own.heaps_curve())
            rows.append(
                Table({"corpus": [each.name] * len(sizes), "tokens": sizes, "unique_tokens": types})
            )
        return Table.join(rows)

    @property
    def rows(self) -> Table:
        """A row per corpus, or per word if `frequencies` were asked for."""
        return self.frequencies if self.by_word else self.summary

    def fitted(self, held: HeldSettings, jobs: int | None, progress: Progress) -> Self:
        """The same, with FiLex fitted to each lexicon."""
        from lexcli.analyses.lexicon.fit import fit_filex

        seed, lexicons = derive_seed(self.seed, "fit"), []
        for done, each in enumerate(self.lexicons):
            report = by_corpus(progress, done, len(self.lexicons))
            lexicons.append(replace(each, fit=fit_filex(each.counts, held, seed, jobs, report)))
        return replace(self, lexicons=lexicons)

    def view(self) -> View:
        from lexcli.analyses.lexicon.view import lexicon_view

        return lexicon_view(self)


def by_corpus(progress: Progress, done: int, count: int) -> Progress:
    """The work on one corpus has several stages, so only whole corpora are counted."""
    return lambda *_: progress(done, count if count > 1 else 0)
