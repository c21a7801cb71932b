"""`lexcli lexicon`."""

from typing import Annotated

import typer

import lexcli
from lexcli.analyses.lexicon.settings import CorpusOrTableSettings, HeldSettings, LawSettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Corpora, Pool, check_destinations
from lexcli.cli.options import Jobs, Keywords, Label, Seed
from lexcli.cli.output import Output


@command(
    "lexcli lexicon",
    "lexcli lexicon --fit --size 33 --seed 1 --figure ranks.png",
    "lexcli lexicon --laws --unit messages --sample 20000 --seed 1",
    "lexcli lexicon --frequencies --columns word,count",
)
def lexicon(
    reading: CorpusOrTableSettings,
    held: HeldSettings,
    units: LawSettings,
    output: Output,
    keywords: Keywords,
    corpus: Corpora = None,
    pool: Pool = False,
    label: Label = None,
    fit: Annotated[
        bool, typer.Option("--fit", help="Fit FiLex's β to the frequencies, and judge the fit.")
    ] = False,
    laws: Annotated[
        bool,
        typer.Option(
            "--laws", help="Test the laws of Zipf, Heaps and abbreviation, beside random typing."
        ),
    ] = False,
    frequencies: Annotated[
        bool, typer.Option("--frequencies", help="Give a row per word.")
    ] = False,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Measure the lexicon of your own language, and ask whether FiLex could have made it.

    It reads every corpus that `grammar` reads, and tables of word counts (.csv, .tsv). Every word
    or token counts, with no lumping and no added end mark.
    """
    check_destinations(output, corpus or [], reading)
    with output.progress("Reading and fitting" if fit or laws else "Reading") as progress:
        result = lexcli.lexicon(*corpus or [], progress=progress, **keywords)
    output.emit(result.rows, result.view)
