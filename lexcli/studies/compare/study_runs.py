"""Plan a study's sweeps, and run them into trends."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lexcli.core.calls import take_settings
from lexcli.core.errors import InputError, SettingError, refuse_unused
from lexcli.core.outputs import Outputs
from lexcli.core.progress import Progress, part_of, unwatched
from lexcli.core.seeds import resolve_seed
from lexcli.core.settings import Parameter, lookup
from lexcli.core.wording import mention
from lexcli.models.filex.system import Filex
from lexcli.models.sweep import find_model
from lexcli.runs.grids import parse_values
from lexcli.runs.plan import Plan, plan_sweep
from lexcli.runs.record import Record
from lexcli.runs.summary import MOST_RUNS_SUMMARISED, Summary
from lexcli.runs.sweep import Store, Sweep, note_stored, open_sweep
from lexcli.runs.system import System
from lexcli.runs.trend import Trend
from lexcli.studies.compare.comparison import Comparison, Entry
from lexcli.studies.compare.studies import STUDIES, Pair, Study
from lexcli.tables.settings import TableSettings
from lexcli.tables.table import Table

THINNING = 10


@dataclass(frozen=True)
class Experiment:
    """One side of a pair."""

    pair: Pair
    system: str
    swept: str
    plan: Plan

    @property
    def file_name(self) -> str:
        return re.sub(r"[^\w.-]+", "_", f"{self.system}-{self.swept}") + ".csv"

    def entry(self, trend: Trend) -> Entry:
        comparable = trend.measure.startswith("entropy")
        published = self.pair.published.get(self.system) if comparable else None
        return Entry(self.pair.name, self.system, trend, published)


@dataclass(frozen=True)
class StudyPlan:
    name: str
    experiments: list[Experiment]
    y: str
    keep_failed: bool
    thinned: bool

    @property
    def study(self) -> Study:
        return STUDIES[self.name]

    @cached_property
    def sweeps(self) -> dict[str, Plan]:
        """The distinct sweeps, by file name: FiLex's β stands in for two hyperparameters."""
        sweeps: dict[str, Plan] = {}
        for experiment in self.experiments:
            sweeps.setdefault(experiment.file_name, experiment.plan)
        return sweeps

    def __len__(self) -> int:
        return sum(map(len, self.sweeps.values()))

    def rows(self) -> Iterator[Table]:
        """Every planned run, with empty cells for the other system's settings."""
        names = [
            *dict.fromkeys(name for plan in self.sweeps.values() for name in plan.values),
            "seed",
        ]
        for plan in self.sweeps.values():
            experiment = next(each for each in self.experiments if each.plan is plan)
            for rows in experiment.plan.rows():
                labels = {"hyperparameter": experiment.pair.name, "system": experiment.system}
                columns: dict[str, Any] = {
                    name: [cell] * len(rows) for name, cell in labels.items()
                }
                yield Table(columns | {n: rows.columns.get(n, [None] * len(rows)) for n in names})


def plan_study(
    name: str = "paper",
    given: Mapping[str, object] | None = None,
    *,
    only: Sequence[str] = (),
    full: bool = False,
    y: str | None = None,
    keep_failed: bool = False,
    runs: object = None,
    seed: object = None,
) -> StudyPlan:
    """`given` holds the model's settings. Several values of one replace its own pair's grid."""
    if name not in STUDIES:
        raise SettingError("study", f"must be one of {', '.join(STUDIES)}, not {name!r}")
    study, y = STUDIES[name], y or "entropy"
    given = {setting: value for setting, value in (given or {}).items() if value is not None}
    system = find_model(study.model).configured(given)
    reading = take_settings(TableSettings, given)
    if given.keys().isdisjoint(system.table_settings):
        refuse_unused("is for a table, and this study reads none", **reading.columns())
    if system.measures.get(y) is not float:
        measures = ", ".join(measure for measure, kind in system.measures.items() if kind is float)
        raise SettingError("y", f"must be one of {measures}, not {y!r}")
    pairs = _pick_pairs(study, only)
    values = {n: parse_values(_declaration(n, system, name), value) for n, value in given.items()}
    games = values.pop("game", [None] if "env" in values or not study.games else study.games)
    grids = {setting: cells for setting, cells in values.items() if len(cells) > 1}
    if unpaired := sorted(set(grids) - {pair.name for pair in pairs}):
        raise SettingError(unpaired[0], "takes one value here, as no chosen pair sweeps it")
    fixed = {setting: cells[0] for setting, cells in values.items() if len(cells) == 1}

    shared: dict[str, Any] = {"runs": runs, "seed": resolve_seed(seed)}
    experiments = []
    for pair in pairs:
        if "entropy" in y:  # FiLex predicts nothing else.
            plan = plan_sweep(Filex(), {}, preset=pair.filex, **shared)
            experiments.append(Experiment(pair, "filex", pair.filex.swept, plan))
        grid = grids.get(pair.name) or _grid(pair, system, full)
        for game in dict.fromkeys(games):
            wanted = fixed | {"game": game, pair.name: grid}
            plan = plan_sweep(system, wanted, preset=pair.agents, **shared)
            played = str(game or fixed.get("env", study.model))
            experiments.append(Experiment(pair, played, pair.name, plan))
    if max(len(experiment.plan) for experiment in experiments) > MOST_RUNS_SUMMARISED:
        raise SettingError("runs", f"makes a sweep of over {MOST_RUNS_SUMMARISED:,} runs")
    experiments = [
        replace(e, plan=replace(e.plan, seed_was_given=seed is not None)) for e in experiments
    ]
    thinned = not full and any(pair.name not in grids for pair in pairs)
    return StudyPlan(name, experiments, y, keep_failed or study.keeps_failed, thinned)


def _declaration(setting: str, system: System, study: str) -> Parameter:
    for name, other in STUDIES.items() if setting not in system.parameters else ():
        if setting in find_model(other.model)().parameters:
            raise SettingError(setting, f"is for {mention('study', name)}, not for {study}")
    return lookup(system.parameters, setting)


def _pick_pairs(study: Study, only: Sequence[str]) -> list[Pair]:
    """A pair goes by its hyperparameter, or by FiLex's name for it."""
    wanted = set()
    for name in only:
        key = name.replace("-", "_")
        matches = [p.name for p in study.pairs if key in (p.name, p.filex.swept)]
        if not matches:
            names = ", ".join(pair.name for pair in study.pairs)
            raise SettingError("only", f"must be among {names} in this study, not {name!r}")
        wanted.add(matches[0])
    return [pair for pair in study.pairs if pair.name in wanted or not only]


def _grid(pair: Pair, system: System, full: bool) -> list[Any]:
    """A thinned grid keeps both ends, and is part of the full one, which can reuse its runs."""
    values = parse_values(system.parameters[pair.name], pair.agents.values[pair.name])
    kept = len(values) if full else len(values) // THINNING
    return [values[round(place * (len(values) - 1) / (kept - 1))] for place in range(kept)]


def run_study(
    planned: StudyPlan,
    *,
    runs_dir: Path | None = None,
    overwrite: bool = False,
    jobs: object = None,
    cluster: str | None = None,
    progress: Progress = unwatched,
) -> Comparison:
    """Make the runs that `runs_dir` lacks. Progress is in estimated seconds of work."""
    with ExitStack() as stack:
        sweeps = open_sweeps(planned, runs_dir, Outputs(overwrite=overwrite), stack, jobs, cluster)
        costs = {name: _seconds(sweep.plan) for name, sweep in sweeps.items()}
        summaries, spent = {}, 0.0
        for name, sweep in sweeps.items():
            summaries[name] = summary = Summary(sweep.plan)
            for rows in sweep.rows(part_of(progress, spent, sum(costs.values()), costs[name])):
                summary.add(rows)
            spent += costs[name]

    entries = []
    for experiment in planned.experiments:
        measure = "entropy" if experiment.system == "filex" else planned.y
        runs = summaries[experiment.file_name].runs
        entries.append(
            experiment.entry(
                Trend.of(runs, experiment.swept, measure, keep_failed=planned.keep_failed)
            )
        )
    title = planned.study.title
    if planned.thinned:
        title += f", training grids thinned to 1 in {THINNING}"
    return Comparison(entries, title, next(iter(sweeps.values())).plan.seed)


def _seconds(plan: Plan) -> float:
    return sum(float(plan.system.estimate_seconds(plan.at(part)).sum()) for part in plan.chunks())


def open_sweeps(
    planned: StudyPlan,
    folder: Path | None,
    outputs: Outputs,
    stack: ExitStack,
    jobs: object,
    cluster: str | None,
) -> dict[str, Sweep]:
    """Check every sweep before any work starts. All share the seed of the files already there."""
    stored_seed = None
    for path in sorted(folder.glob(f"{planned.name}-*.csv")) if folder else ():
        try:
            record = Record.read(path)
        except InputError:
            continue  # Opening the file will say so, if this study needs it.
        if record is not None and stored_seed is None:
            stored_seed = record.seed
    sweeps = {}
    for name, plan in planned.sweeps.items():
        if stored_seed is not None and not plan.seed_was_given:
            plan = replace(plan, seed=stored_seed, seed_was_given=True)
        store = Store.in_folder(folder, f"{planned.name}-{name}") if folder else None
        opened = open_sweep(plan, store, outputs=outputs, jobs=jobs, cluster=cluster)
        sweeps[name] = stack.enter_context(opened)
    note_stored(list(sweeps.values()))
    return sweeps
