"""`lexcli memory`."""

from dataclasses import replace
from typing import Annotated, Any

import typer

import lexcli
from lexcli.analyses.grammar.settings import SENTENCES
from lexcli.analyses.memory.settings import MemorySettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Corpora, Pool, check_destinations
from lexcli.cli.options import Jobs, Keywords, Label, Seed, option
from lexcli.cli.output import Output
from lexcli.core.progress import notes
from lexcli.core.settings import flag
from lexcli.corpus.settings import CorpusSettings

Generate: Any = option(replace(SENTENCES, help="Speak this many sentences from the ε-machine."))


def _switch(name: str, help: str) -> Any:
    return typer.Option(name, help=help, rich_help_panel="Settings")


@command(
    "lexcli memory",
    "lexcli memory --within --max-distance 30 --seed 1 --figure memory.png",
    "lexcli memory --states --max-history 2 --shuffles 19 --summary",
    "lexcli memory --generate 5 --max-history 3 --seed 1",
)
def memory(
    reading: CorpusSettings,
    settings: MemorySettings,
    output: Output,
    keywords: Keywords,
    corpus: Corpora = None,
    pool: Pool = False,
    label: Label = None,
    within: Annotated[
        bool, _switch("--within", "Keep pairs and histories inside a sentence or message.")
    ] = False,
    states: Annotated[
        bool, _switch("--states", "Reconstruct the ε-machine, and give a row per transition.")
    ] = False,
    generate: Generate = None,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Ask how far structure reaches: the information between symbols against their distance.

    Shuffled copies give the floor that sampling alone would show, and the corpus's own chain of
    pairs gives what neighbours alone would. The summary adds fits and a bound on the entropy rate.
    """
    check_destinations(output, corpus or [], reading)
    unused = ("max_distance", "shuffles") if states or generate else ("max_history",)
    for name in unused:
        if getattr(settings, name) != getattr(MemorySettings(), name) and not output.needs_view:
            notes.warning(f"{flag(name)} bears on --summary and the plots, and not on these rows.")
    with output.progress("Reading and measuring") as progress:
        result = lexcli.memory(*corpus or [], progress=progress, **keywords)
        if output.needs_view:
            result.assess(progress)
    output.emit(result.rows, result.view)
