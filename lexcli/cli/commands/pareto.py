"""`lexcli pareto`."""

from dataclasses import replace
from typing import Any

import lexcli
from lexcli.analyses.grammar.settings import CLASSES
from lexcli.analyses.pareto.columns import ROW_COLUMNS, SUMMARY_COLUMNS
from lexcli.analyses.pareto.settings import BETA, ENERGY, FrontSettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Corpora, Pool
from lexcli.cli.options import Jobs, Keywords, Label, Seed, option
from lexcli.cli.output import Output
from lexcli.cli.partition_options import Partitions, wants_rows
from lexcli.core.progress import notes
from lexcli.corpus.settings import CorpusSettings

_PICK_HELP = "Pick the best grammar on the front with this many classes."

Classes: Any = option(replace(CLASSES, help=_PICK_HELP), "Classes")
Beta: Any = option(BETA, "Classes")
Energy: Any = option(ENERGY, "Classes")


@command(
    "lexcli pareto",
    "lexcli pareto --method dendrogram --figure front.png",
    "lexcli pareto --beta 0.4 --seed 1 --save-partition classes.tsv",
    "lexcli pareto --objectives information --columns method,classes,information",
)
def pareto(
    reading: CorpusSettings,
    settings: FrontSettings,
    partitions: Partitions,
    output: Output,
    keywords: Keywords,
    corpus: Corpora = None,
    pool: Pool = False,
    label: Label = None,
    classes: Classes = None,
    beta: Beta = None,
    energy: Energy = None,
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Find the grammars that best trade accuracy against simplicity, and test what that shows.

    Seoane and Solé's (2020) energy-entropy front, a search for a better one, its phase transitions,
    and controls: shuffled text and random Markov chains.
    """
    sources = corpus or []
    partitions.check(output, sources, reading)
    output.chosen(SUMMARY_COLUMNS if output.summary else ROW_COLUMNS)

    from lexcli.analyses.pareto.verdict import describe_pick, verdict

    with output.progress("Reading, searching and testing") as progress:
        result = lexcli.pareto(*sources, overwrite=output.overwrite, progress=progress, **keywords)
    tables = (analysis.rows for analysis in result.analyses)
    output.emit(tables if wants_rows(output) else (), result.view)
    for analysis in [] if output.displays else result.analyses:
        if found := describe_pick(analysis) + (verdict(analysis) if settings.shuffles else []):
            notes.info("%s: %s", analysis.corpus.name, " ".join(found))
