"""`lexcli grammar`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import lexcli
from lexcli.analyses.grammar.columns import row_columns, summary_columns
from lexcli.analyses.grammar.settings import CLASSES, SENTENCES, GrammarSettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Corpora, Pool
from lexcli.cli.options import Jobs, Keywords, Label, Seed, option
from lexcli.cli.output import Output
from lexcli.cli.partition_options import Partitions, wants_rows
from lexcli.core.errors import refuse_unused
from lexcli.core.progress import notes
from lexcli.corpus.settings import CorpusSettings

Classes: Any = option(CLASSES, "Classes")
Generate: Any = option(SENTENCES, "Other results")


def _other(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Other results", **more)


@command(
    "lexcli grammar",
    "lexcli grammar --classes 12 --cluster-on couplings --figure grammar.png",
    "lexcli grammar --moves flip --classes 19 --spins",
    "lexcli grammar --window 3 --summary",
    "lexcli grammar --generate 5 --seed 1",
)
def grammar(
    reading: CorpusSettings,
    settings: GrammarSettings,
    partitions: Partitions,
    output: Output,
    keywords: Keywords,
    corpus: Corpora = None,
    pool: Pool = False,
    label: Label = None,
    classes: Classes = None,
    spins: Annotated[
        bool, _other("--spins", help="Give the spin matrix J of flip moves, in the 0/1 basis.")
    ] = False,
    tree: Annotated[bool, _other("--tree", help="Give the dendrogram's merges.")] = False,
    generate: Generate = None,
    score: Annotated[
        Path | None,
        _other(help="Give the energy of each sentence of another text.", metavar="FILE"),
    ] = None,
    distances: Annotated[
        bool,
        _other("--distances", help="Give the distance between every two corpora, and their tree."),
    ] = False,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Fit a maximum-entropy grammar to a corpus: which classes of words follow which.

    The fit is by minimum probability flow, after Seoane and Solé (2020). Energies are in bits, and
    low energy is likely.
    """
    others = ("spins", "tree", "generate", "score", "distances")
    listing = next((name for name in others if keywords[name]), "")
    if output.summary:
        reason = "gives rows, which --summary would leave out; choose one"
        refuse_unused(reason, spins=spins, tree=tree, generate=generate)
    sources = corpus or []
    partitions.check(output, [*sources, *filter(None, [score])], reading)
    output.chosen(
        summary_columns(listing) if output.summary else row_columns(listing, settings.window)
    )

    from lexcli.analyses.grammar.grammar import Grammars
    from lexcli.analyses.grammar.verdict import describe_fit
    from lexcli.analyses.grammar.view import grammar_view

    keywords["overwrite"] = output.overwrite
    with output.progress(f"Reading and {'comparing' if distances else 'fitting'}") as progress:
        result = lexcli.grammars(*sources, progress=progress, **keywords)
    if not isinstance(result, Grammars):
        output.emit(result.rows, result.view)
        return
    # On a terminal, sentences take the place of the charts.
    charted = output.figure is not None or (output.displays and not (generate or score))
    rows = result.row_blocks() if wants_rows(output) else ()
    output.emit(rows, lambda: grammar_view(result, charted))
    if not output.displays:
        for each in result:
            notes.info("%s", " ".join(describe_fit(each)))
        if reading.sample:
            notes.info("The seed is %s.", result[0].seed)
