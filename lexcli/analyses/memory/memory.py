"""Ask how far structure reaches in a corpus, and reconstruct its ε-machine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lexcli.analyses.grammar.settings import SENTENCES
from lexcli.analyses.memory.analysis import Analysis
from lexcli.analyses.memory.settings import MemorySettings
from lexcli.analyses.memory.verdict import verdict
from lexcli.analyses.memory.view import memory_view
from lexcli.charts.result import Result
from lexcli.charts.view import View
from lexcli.core.calls import public, take_settings
from lexcli.core.errors import refuse_unused
from lexcli.core.names import Names
from lexcli.core.progress import Progress, part_of, unwatched
from lexcli.core.seeds import derive_seed, resolve_seed
from lexcli.core.wording import mention
from lexcli.core.workers import resolve_jobs
from lexcli.corpus.reading import read_corpora, recorded
from lexcli.corpus.settings import CorpusSettings
from lexcli.corpus.sources import CorpusLike
from lexcli.tables.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Memory(Result):
    analyses: Sequence[Analysis]
    reading: CorpusSettings
    seed: int
    sentences: Table | None = None

    @property
    def rows(self) -> Table:
        """The sentences or the transitions, if they were asked for, and otherwise the distances."""
        if self.sentences is not None:
            return self.sentences
        return self.transitions if self.analyses[0].machine else self.distances

    @property
    def distances(self) -> Table:
        """A row for each distance of each corpus."""
        return self._join(Analysis.distances, within=self.analyses[0].within, seed=self.seed)

    @property
    def transitions(self) -> Table:
        """A row for each transition of each corpus's ε-machine."""
        return self._join(lambda each: each.find_machine().transitions())

    @cached_property
    def summary(self) -> Table:
        """A row per corpus."""
        return self.assess()

    def assess(self, progress: Progress = unwatched) -> Table:
        """`summary`, with progress: it may need more than the rows did."""
        for done, each in enumerate(self.analyses):
            each.decay(part_of(progress, 2 * done, 2 * len(self.analyses)))
            each.prediction(part_of(progress, 2 * done + 1, 2 * len(self.analyses)))
        longest = max(each.longest for each in self.analyses)
        return Table.from_rows(
            {"corpus": each.corpus.name, "symbols": each.corpus.symbols}
            | each.summary(longest)
            | {"within": each.within, **recorded(each.corpus, self.reading), "seed": self.seed}
            | {"verdict": " ".join(verdict(each))}
            for each in self.analyses
        )

    def generate(
        self, count: int = 1, seed: int | None = None, progress: Progress = unwatched
    ) -> Table:
        """Sentences from each corpus's ε-machine, with their symbols joined by spaces."""
        seed = self.seed if seed is None else resolve_seed(seed)
        count, speaking = SENTENCES.check(count), derive_seed(seed, "sentences")

        def speak(each: Analysis) -> Table:
            spoken = each.find_machine(progress).speak(count, speaking, progress)
            return Table(
                {
                    "sentence": list(range(1, len(spoken) + 1)),
                    "length": list(map(len, spoken)),
                    "text": list(map(" ".join, spoken)),
                }
            )

        return self._join(speak, seed=seed)

    def headline(self) -> str:
        return ", ".join(each.corpus.name for each in self.analyses)

    def view(self) -> View:
        return memory_view(self.analyses, self.summary, self.sentences)

    def _join(self, table_of: Callable[[Analysis], Table], **cells: Any) -> Table:
        def named(each: Analysis) -> Table:
            table = table_of(each)
            added = {"corpus": each.corpus.name} | cells
            return Table(table.columns | {key: [cell] * len(table) for key, cell in added.items()})

        return Table.join(map(named, self.analyses))


@public(CorpusSettings, MemorySettings)
def memory(
    *corpora: CorpusLike,
    within: bool = False,
    states: bool = False,
    generate: int | None = None,
    pool: bool = False,
    label: Names = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress = unwatched,
    **settings: Any,
) -> Memory:
    """Measure the information between symbols against their distance, in each corpus.

    `within` keeps pairs and histories inside a sentence. `states` reconstructs the ε-machine, and
    `generate` speaks so many sentences from it. `settings` are the options of `lexcli memory`,
    such as `symbols="letters"` or `max_distance=1000`.
    """
    measuring = take_settings(MemorySettings, settings)
    reading, seed, jobs = CorpusSettings.of(settings), resolve_seed(seed), resolve_jobs(jobs)
    count = SENTENCES.check(generate)
    if not (states or count):
        reason = f"matters only to the ε-machine: add {mention('states', True)}"
        refuse_unused(reason, significance=measuring.significance)
    read = read_corpora(
        corpora, reading, pool=pool, label=label, seed=seed, consecutive=True, progress=progress
    )
    analyses = [Analysis(corpus, measuring, within, seed, jobs) for corpus in read]
    for done, each in enumerate(analyses):
        work = each.find_machine if states or count else each.decay
        work(part_of(progress, done, len(analyses)))
    result = Memory(analyses, reading, seed)
    return replace(result, sentences=result.generate(count, seed, progress)) if count else result
