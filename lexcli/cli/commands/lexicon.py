"""`lexcli lexicon`."""

from typing import Annotated

import typer

from lexcli.analyses.lexicon.settings import CorpusOrTableSettings, HeldSettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Corpora, Label, Pool, files_within
from lexcli.cli.options import Jobs, Seed
from lexcli.cli.output import Output
from lexcli.core.seeds import resolve_seed
from lexcli.core.workers import resolve_jobs


@command(
    "lexcli lexicon",
    "lexcli lexicon --fit --size 33 --seed 1 --figure ranks.png",
    "lexcli lexicon --frequencies --columns word,count",
)
def lexicon(
    reading: CorpusOrTableSettings,
    held: HeldSettings,
    output: Output,
    corpus: Corpora = None,
    pool: Pool = False,
    label: Label = None,
    fit: Annotated[
        bool, typer.Option("--fit", help="Fit FiLex's β to the frequencies, and judge the fit.")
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
    sources = corpus or []
    output.check([*sources, *files_within(sources, reading, output.file)])

    from lexcli.analyses.lexicon import lexicon as experiment

    with output.progress("Reading and fitting" if fit else "Reading") as progress:
        result = experiment.lexicon(
            *sources,
            fit=fit,
            frequencies=frequencies,
            pool=pool,
            label=label,
            seed=resolve_seed(seed),
            jobs=resolve_jobs(jobs),
            progress=progress,
            **reading.columns(),
            **held.columns(),
        )
    output.emit(result.rows, result.view)
