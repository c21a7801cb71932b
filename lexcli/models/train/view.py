"""Charts of trained agents: their lexicon, how it formed, and what its words mean."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.charts.model import GUIDE, Arrow, Axis, Chart, Line, Plot, Points, RegionMap
from lexcli.charts.palette import SERIES_COUNT
from lexcli.charts.view import View
from lexcli.core.arrays import Integers
from lexcli.models.train.evaluation import Evaluation, Speakers
from lexcli.models.train.game import Game, Interface, built_in
from lexcli.models.train.run import Snapshot, TrainRun
from lexcli.models.train.settings import MEASURES, TrainSettings
from lexcli.runs import view as sweeps
from lexcli.tables.table import Row, Table

_MAP_SIDE = 160
_SMALLEST_NAMED_REGION = 0.004  # As a share of the map.
_STEP_LENGTH = 0.14  # Of a full step's arrow, as a share of the map's radius.


def run_view(run: TrainRun, list_words: bool = False) -> View:
    """One run, for a terminal or a figure."""
    settings, usual = run.settings.columns(), TrainSettings().columns()
    changed = {name: value for name, value in settings.items() if value not in (usual[name], None)}
    heading = " · ".join(filter(None, ["Agents", sweeps.name_group(changed), f"seed {run.seed}"]))
    summary = Table({name: [getattr(run, name)] for name in MEASURES})
    curves = learning_curves(run.snapshots) if len(run.snapshots) > 1 else []
    if run.diverged:
        advice = f"Training diverged within {run.steps_taken:,} steps; try a lower learning rate."
        return View(heading, curves, sentences=[advice], summary=summary)
    final = run.snapshots[-1]
    played, tables = final.evaluation, {}
    if list_words:
        tables["Commonest words"] = sweeps.lexicon_table(played.lexicon)
    rate = played.success_rate  # Rounded down, so that 100% means every episode.
    won = "" if rate is None else f"success {int(1e4 * rate + 1e-6) / 100:g}%, "
    sentences = [
        f"Entropy {played.entropy:.4g} bits with sampled words, and {played.entropy_argmax:.4g}"
        f" with the likeliest, after {run.steps_taken:,} steps.",
        f"In evaluation: {won}mean steps {played.mean_steps:.4g},"
        f" mean reward {played.mean_reward:.4g}.",
    ]
    charts = [lexicon_chart(played), language_chart(final), *curves]
    return View(heading, charts, tables, sentences, summary)


def loaded_view(rows: Sequence[Row]) -> View:
    """Many saved agents, from the row of each."""
    runs = Table.from_rows(rows).columns
    varying = [name for name in TrainSettings().columns() if len(set(runs[name])) > 1]
    shown = [*varying, "seed", "entropy", "entropy_argmax", "success_rate", "mean_steps"]
    table = Table({name: runs[name] for name in shown})
    chart = sweeps.distribution_chart([("", np.array(runs["entropy"]))])
    return View(f"{len(rows):,} saved agents", [chart], {"": table}, summary=table)


def lexicon_chart(evaluation: Evaluation) -> Plot:
    return sweeps.lexicon_chart(evaluation.lexicon, f"Lexicon: {evaluation.entropy:.2f} bits")


def learning_curves(snapshots: Sequence[Snapshot]) -> list[Plot]:
    """Entropy over training, and then success, or reward for a game that has no success."""
    steps = [snapshot.steps_taken for snapshot in snapshots]

    def curve(measure: str, label: str = "", style: int = 0) -> Line:
        return Line(steps, [getattr(each.evaluation, measure) for each in snapshots], label, style)

    time = Axis("training steps")
    entropies = [curve("entropy", "sampled"), curve("entropy_argmax", "argmax", 1)]
    if any(snapshot.evaluation.success_rate is None for snapshot in snapshots):
        skill = Plot("Reward", time, Axis("mean reward"), [curve("mean_reward", style=2)])
    else:
        share = Axis("success rate", limits=(0, 1.02))
        skill = Plot("Success", time, share, [curve("success_rate", style=2)])
    return [Plot("Entropy", time, Axis(sweeps.label("entropy")), entropies), skill]


def word_colours(evaluation: Evaluation) -> Integers:
    """A number for each word, from 0 for the commonest, so that common words look different."""
    return np.argsort(np.argsort(-evaluation.counts_argmax, kind="stable"))


def language_chart(snapshot: Snapshot, colours: Integers | None = None) -> Chart:
    """Which word the sender finds likeliest for what it sees, in a form that suits the game.

    To keep each word's colour through a replay, pass the last snapshot's `word_colours`.
    """
    agents, examples = snapshot.agents, snapshot.evaluation.episodes.examples
    colours = word_colours(snapshot.evaluation) if colours is None else colours
    game = None if agents.settings.env else built_in(agents.settings.game)
    speakers = Speakers(agents)
    if game and game.interface == Interface(sees=2, actions=2):
        return _world_map(speakers, game, agents.settings, colours)
    words, actions = speakers.respond(examples)
    if game and game.meaning:
        classes, said = np.unique([game.meaning(examples), words], axis=1)
        used, places = np.unique(said, return_inverse=True)
        ticks = [(float(place), str(word)) for place, word in enumerate(used)]
        axis = Axis("word", limits=(-0.5, len(used) - 0.5), ticks=ticks[:: 1 + len(used) // 16])
        layers = _points_by_word(classes, places, said, colours, named=False)
        return Plot("The words for each class", Axis("class seen"), axis, layers)
    if agents.interface.sees > 1:
        layers = _points_by_word(examples[:, 0], examples[:, 1], words, colours)
        return Plot("Words by observation", Axis("observation 0"), Axis("observation 1"), layers)
    seen = examples[:, 0]
    layers = _points_by_word(seen, actions[:, 0], words, colours)
    exact = [Line([-1, 1], [-1, 1], style=GUIDE)] if game else []
    return Plot("Reply to each word", Axis("number seen"), Axis("action"), [*exact, *layers])


def _points_by_word(
    x: NDArray[Any], y: NDArray[Any], words: Integers, colours: Integers, named: bool = True
) -> list[Points]:
    """A series for each of the commonest words, and the rest in grey."""
    rare = colours[words] >= SERIES_COUNT
    layers = [Points(x[rare], y[rare], "others" if named else "", GUIDE)] if rare.any() else []
    for word in np.unique(words[~rare]).tolist():
        said = words == word
        layers.append(Points(x[said], y[said], str(word) if named else "", int(colours[word])))
    return layers


def _world_map(
    speakers: Speakers, game: Game, settings: TrainSettings, colours: Integers
) -> RegionMap:
    inner, outer = game.ring(settings)
    ticks = (np.arange(_MAP_SIDE) + 0.5) * 2 / _MAP_SIDE - 1
    grid = np.stack(np.meshgrid(ticks, -ticks), axis=-1)
    distance = np.hypot(grid[..., 0], grid[..., 1])
    inside = (distance <= 1) & (distance >= inner / outer)
    places = grid[inside]
    words, actions = speakers.respond(places)
    regions = np.full(inside.shape, -1)
    regions[inside] = colours[words]

    areas = np.bincount(words, minlength=1)
    arrows = []
    for word in np.argsort(-areas, kind="stable").tolist():
        if areas[word] <= _SMALLEST_NAMED_REGION * len(places):
            break
        own = places[words == word]
        # A region can curve around its own centre, so take its point nearest to that.
        x, y = outer * own[np.square(own - own.mean(axis=0)).sum(axis=1).argmin()]
        step = actions[(words == word).argmax()].clip(-1, 1).astype(float)
        dx, dy = _STEP_LENGTH * outer * step / max(1, np.hypot(*step))
        arrows.append(Arrow(int(colours[word]), str(word), x, y, dx, dy))
    return RegionMap("The word at each place, and its step", regions, outer, arrows, "x", "y")
