"""`lexcli pareto`."""

from dataclasses import replace
from typing import Any

from lexcli.analyses.grammar.settings import CLASSES
from lexcli.analyses.pareto.settings import BETA, ENERGY, FrontSettings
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
    corpus: Corpora = None,
    pool: Pool = False,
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
    given = ((CLASSES, classes), (BETA, beta), (ENERGY, energy))
    pick = {each.name: each.check(value) for each, value in given if value is not None}
    sources, chosen_seed = corpus or [], resolve_seed(seed)
    several = len(sources) > 1 and not pool
    _check_pick(list(pick), settings, several, saving=partitions.save_partition is not None)
    partitions.check(output, sources, reading, several)

    from lexcli.analyses.pareto import pareto as experiment
    from lexcli.analyses.pareto.verdict import verdict
    from lexcli.analyses.pareto.view import pareto_view

    with output.progress("Reading, searching and testing") as progress:
        result = experiment.pareto(
            *sources,
            partition=partitions.partition,
            classes=pick.get("classes"),
            pool=pool,
            seed=chosen_seed,
            jobs=resolve_jobs(jobs),
            progress=progress,
            **reading.columns(),
            **settings.columns(),
        )
    first = result.analyses[0]
    chosen = first.pick(**pick) if pick else None
    if partitions.save_partition:
        first.grammar(chosen).save_partition(partitions.save_partition)
    tables = (analysis.rows for analysis in result.analyses)
    output.emit(tables if wants_rows(output) else (), lambda: pareto_view(result, chosen))
    if not output.displays and settings.shuffles:
        for analysis in result.analyses:
            notes.info("%s: %s", analysis.corpus.name, " ".join(verdict(analysis)))


def _check_pick(names: list[str], settings: FrontSettings, several: bool, saving: bool) -> None:
    if len(names) > 1:
        raise SettingError(names[0], f"cannot be given with {flag(names[1])}: each picks a grammar")
    if saving and not names:
        raise SettingError("save_partition", "needs a grammar: add --classes, --beta or --energy")
    if names and several:
        raise SettingError(names[0], "picks a grammar of one corpus: give one, or add --pool")
    if names and names != ["classes"] and settings.objectives == "information":
        raise SettingError(names[0], "belongs to the energy-entropy front: pick by --classes")
