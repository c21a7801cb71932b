"""`lexcli grammar`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexcli.analyses.grammar.settings import CLASSES, SENTENCES, GrammarSettings
from lexcli.cli.command import command
from lexcli.cli.corpus_options import Corpora, Partitions, Pool, wants_rows
from lexcli.cli.options import Jobs, Seed, option
from lexcli.cli.output import Output
from lexcli.core.errors import SettingError
from lexcli.core.progress import notes
from lexcli.core.seeds import resolve_seed
from lexcli.core.settings import flag
from lexcli.core.workers import resolve_jobs
from lexcli.corpus.settings import CorpusSettings
from lexcli.tables.table import Table

Classes: Any = option(CLASSES, "Classes")
Generate: Any = option(SENTENCES, "Other results")


def _other(*names: str, help: str, **more: Any) -> Any:
    return typer.Option(
        *names, help=help, rich_help_panel="Other results", show_default=False, **more
    )


@command(
    "lexcli grammar",
    "lexcli grammar --classes 12 --figure grammar.png",
    "lexcli grammar --moves flip --classes 19 --spins",
    "lexcli grammar --window 3 --summary",
    "lexcli grammar --generate 5 --seed 1",
)
def grammar(
    reading: CorpusSettings,
    settings: GrammarSettings,
    partitions: Partitions,
    output: Output,
    corpus: Corpora = None,
    pool: Pool = False,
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
    seed: Seed = None,
    jobs: Jobs = None,
) -> None:
    """Fit a maximum-entropy grammar to a corpus: which classes of words follow which.

    The fit is by minimum probability flow, after Seoane and Solé (2020). Energies are in bits, and
    low energy is likely.
    """
    count, chosen_seed = SENTENCES.check(generate), resolve_seed(seed)
    others = {"spins": spins, "tree": tree, "generate": count, "score": score}
    asked = [name for name, given in others.items() if given]
    if len(asked) > 1:
        raise SettingError(asked[0], f"cannot be given with {flag(asked[1])}; run them one by one")
    if spins and settings.moves != "flip":
        raise SettingError("spins", "needs --moves flip, which fits the spin glass")
    if score is not None and str(score) != "-" and not score.exists():
        raise SettingError("score", f"there is no file or folder {score}")
    sources = corpus or []
    inputs = [*sources, *filter(None, [score])]
    partitions.check(output, inputs, reading, several=len(sources) > 1 and not pool)

    from lexcli.analyses.grammar.grammar import grammars
    from lexcli.analyses.grammar.verdict import describe_fit
    from lexcli.analyses.grammar.view import grammar_view

    with output.progress("Reading and fitting") as progress:
        fitted = grammars(
            *sources,
            classes=CLASSES.check(classes),
            partition=partitions.partition,
            pool=pool,
            jobs=resolve_jobs(jobs),
            progress=progress,
            **reading.columns(),
            **settings.columns(),
        )
        for each in fitted:
            each.assess(progress)
        listed = None
        if count:
            listed = Table.join(each.generate(count, chosen_seed, progress) for each in fitted)
        elif score:
            listed = Table.join(each.score(score, progress) for each in fitted)

    if partitions.save_partition:
        fitted[0].save_partition(partitions.save_partition)
    tables = (
        table
        for each in fitted
        for table in ([each.spins] if spins else [each.tree] if tree else each.row_blocks())
    )
    output.emit(
        listed or (tables if wants_rows(output) else ()),
        lambda: grammar_view(
            fitted, spins, listed, charted=listed is None or output.figure is not None
        ),
    )
    if not output.displays:
        for each in fitted:
            notes.info("%s", " ".join(describe_fit(each)))
