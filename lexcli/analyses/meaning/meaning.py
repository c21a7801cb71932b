"""Ask what the messages of a language mean, and whether it is compositional."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexcli.analyses.meaning.analysis import Analysis
from lexcli.analyses.meaning.language import Language
from lexcli.analyses.meaning.reading import from_arrays, from_sheet
from lexcli.analyses.meaning.sample import SAMPLE_NAME, SAMPLE_SOURCE, sample_table
from lexcli.analyses.meaning.settings import LanguageSettings, MeaningSettings
from lexcli.analyses.meaning.verdict import verdict
from lexcli.analyses.meaning.view import meaning_view
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.calls import public, take_settings
from lexcli.core.errors import InputError, refuse_unused
from lexcli.core.files import STANDARD_INPUT, refuse_piped_twice
from lexcli.core.names import Names
from lexcli.core.progress import Progress, notes, part_of, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.wording import mention
from lexcli.core.workers import resolve_jobs
from lexcli.corpus.sources import check_labels, distinct_names
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.tables.reading import TableSource


@dataclass(frozen=True, eq=False, repr=False)
class Meanings(Result):
    analyses: Sequence[Analysis]
    reading: LanguageSettings
    settings: MeaningSettings
    seed: int
    lists_dictionary: bool

    @property
    def rows(self) -> Table:
        """The summary, or the dictionary if that was asked for."""
        return self.dictionary if self.lists_dictionary else self.summary

    @cached_property
    def summary(self) -> Table:
        """A row per language."""
        used = {name: getattr(self.reading, name) for name in ("end_token", "padding")}
        used |= {"shuffles": self.settings.shuffles, "seed": self.seed}
        return Table.from_rows(
            each.row() | used | {"verdict": " ".join(verdict(each, self.settings.shuffles))}
            for each in self.analyses
        )

    @property
    def dictionary(self) -> Table:
        """A row for each symbol of each language, at each position and anywhere."""
        return Table.join(each.dictionary for each in self.analyses)

    def view(self) -> View:
        return meaning_view(self.analyses, self.summary, self.lists_dictionary)


@public(LanguageSettings, MeaningSettings)
def meaning(
    *languages: "TableSource",
    messages: Any = None,
    meanings: Any = None,
    dictionary: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Meanings:
    """Measure topsim, posdis, bosdis and information against chance, and what each symbol means.

    Each of `languages` is a file or a table. Or give `messages` and `meanings` as lists, arrays or
    tensors, with a row for each time that something was said. `settings` are the options of
    `lexcli meaning`, such as `end_token=0` or `meaning_type="one-hot"`.
    """
    if isinstance(settings.get("attributes"), list | tuple):
        settings["attributes"] = ",".join(map(str, settings["attributes"]))
    measuring = take_settings(MeaningSettings, settings)
    reading, seed, jobs = LanguageSettings.of(settings), resolve_seed(seed), resolve_jobs(jobs)
    read = _read(languages, messages, meanings, reading, label, progress)
    analyses = [
        Analysis.of(language, measuring, seed, jobs, part_of(progress, done, len(read)))
        for done, language in enumerate(read)
    ]
    return Meanings(analyses, reading, measuring, seed, dictionary)


def _read(
    sources: Sequence["TableSource"],
    messages: Any,
    meanings: Any,
    settings: LanguageSettings,
    label: Names,
    progress: Progress,
) -> list[Language]:
    paths = [os.fspath(each) if isinstance(each, str | os.PathLike) else None for each in sources]
    if not any(paths):
        unused = {"encoding": settings.encoding, "delimiter": settings.delimiter}
        refuse_unused("is for reading files", **unused)
    if messages is not None or meanings is not None:
        if sources or messages is None or meanings is None:
            both = f"{mention('messages')} and {mention('meanings')}"
            raise InputError(f"give either files and tables, or both {both}")
        (name,) = check_labels(label, 1) or ["language"]
        return [from_arrays(name, messages, meanings, settings)]
    refuse_piped_twice(sources)
    from lexcli.tables.reading import read_sheet

    short = ["stdin" if path == STANDARD_INPUT else Path(path or "table").name for path in paths]
    names = distinct_names(short, paths)
    if not sources:
        notes.info(f"No language given, so using the sample: {SAMPLE_SOURCE}.")
        sources, names = [sample_table()], [SAMPLE_NAME]
    read = []
    for source, name in zip(sources, check_labels(label, len(names)) or names, strict=True):
        progress(0, 0)
        read.append(from_sheet(name, read_sheet(source, settings, name=name), settings))
    return read
