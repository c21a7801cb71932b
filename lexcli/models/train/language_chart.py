"""A chart of what the agents' words mean, in a form that suits the game."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.charts.model import GUIDE, Arrow, Axis, Chart, Line, Plot, Points, RegionMap
from lexcli.charts.palette import SERIES_COUNT
from lexcli.core.arrays import Integers, Singles
from lexcli.models.train.agents import Agents
from lexcli.models.train.arena import Meaning
from lexcli.models.train.evaluation import Evaluation, converse
from lexcli.models.train.run import Snapshot

_MAP_SIDE = 160
_SMALLEST_NAMED_REGION = 0.004  # As a share of the map.
_STEP_LENGTH = 0.14  # Of a full step's arrow, as a share of the map's radius.
_MOST_NAMED_MEANINGS = 64
_MOST_AXES = 30  # With as many axes as examples, any words could be told apart.


def word_colours(evaluation: Evaluation) -> Integers:
    """A number for each word, from 0 for the commonest, so that common words look different."""
    return np.argsort(np.argsort(-evaluation.counts_argmax, kind="stable"))


def language_chart(snapshot: Snapshot, colours: Integers | None = None) -> Chart:
    """Which word the sender finds likeliest for what it sees.

    To keep each word's colour through a replay, pass the last snapshot's `word_colours`.
    """
    agents, episodes = snapshot.agents, snapshot.evaluation.episodes
    colours = word_colours(snapshot.evaluation) if colours is None else colours
    game = agents.settings.columns()["game"]
    if game in ("nav", "nodyn"):
        return _world_map(agents, colours)
    words, actions = converse(agents, episodes.examples)
    seen = episodes.examples[:, : agents.interface.sees]
    if found := _classes(episodes.meanings[: len(seen)], seen):
        classes, said = np.unique([found[0], words], axis=1)
        used, places = np.unique(said, return_inverse=True)
        layers = _points_by_word(classes, places, said, colours, named=False)
        word_axis = Axis.named("word", list(map(str, used)))
        title = f"The words for each {'class' if game == 'signal' else 'meaning'}"
        return Plot(title, found[1], word_axis, layers)
    if agents.interface.sees > 1:
        (x, across), (y, up) = _plane(seen, words)
        layers = _points_by_word(x, y, words, colours)
        return Plot("Words by observation", Axis(across), Axis(up), layers, legend_title="word")
    layers = _points_by_word(seen[:, 0], actions[:, 0], words, colours)
    exact = [Line([-1, 1], [-1, 1], style=GUIDE)] if game == "recon" else []
    return Plot("Reply to each word", Axis("number seen"), Axis("action"), [*exact, *layers])


def _classes(told: Sequence[Meaning], seen: Singles) -> tuple[Integers, Axis] | None:
    """Each meaning's place on an axis, if they are whole numbers, one-hot, or few."""
    attributes = list(told[0]) if isinstance(told[0], dict) else []
    meanings = [[*map(m.get, attributes)] if isinstance(m, dict) else m for m in told]
    label = ", ".join(attributes)
    if all(len(meaning) == 1 and type(meaning[0]) is int for meaning in meanings):
        return np.array(meanings)[:, 0], Axis(label or "class seen")
    is_one_hot = seen.shape[1] > 1 and np.isin(seen, (0, 1)).all() and (seen.sum(axis=1) == 1).all()
    if is_one_hot and meanings[0] == seen[0].tolist():
        return seen.argmax(axis=1), Axis("place of the 1 in the observation")
    distinct = set(map(tuple, meanings))
    if len(distinct) > min(_MOST_NAMED_MEANINGS, len(meanings) / 2):
        return None
    ordered = sorted(
        distinct, key=lambda m: [(0, x) if isinstance(x, int | float) else (1, str(x)) for x in m]
    )
    places = np.array([ordered.index(tuple(meaning)) for meaning in meanings])
    names = [",".join(f"{x:.3g}" if isinstance(x, float) else str(x) for x in m) for m in ordered]
    label, is_short = label or "meaning", max(map(len, names)) <= 24
    return places, Axis.named(label, names) if is_short else Axis(f"{label}, numbered in order")


def _plane(seen: Singles, words: Integers) -> list[tuple[NDArray[Any], str]]:
    """Two named coordinates for each observation. Of many, those in which the words differ most."""
    if seen.shape[1] == 2 or len(seen) == 1:
        return [(seen[:, place], f"observation {place}") for place in (0, 1)]
    centred = seen - seen.mean(axis=0, dtype=float)
    deviations = centred.std(axis=0)
    scores = centred / np.where(deviations > 0, deviations, 1)
    # Linear discriminants: the principal axes of the words' centres, once the cloud is made round.
    _, spreads, axes = np.linalg.svd(scores, full_matrices=False)
    kept = max(2, min(_MOST_AXES, int((spreads > 1e-3 * spreads[0]).sum())))
    rounding = axes[:kept].T * len(seen) ** 0.5 / (spreads[:kept] + 1e-9)
    _, kinds, counts = np.unique(words, return_inverse=True, return_counts=True)
    sums = np.zeros((len(counts), rounding.shape[1]))
    np.add.at(sums, kinds, scores @ rounding)
    directions = np.linalg.svd(sums / np.sqrt(counts)[:, None])[2][:2] @ rounding.T
    plane = []
    for number, direction in enumerate(directions, 1):
        chief = int(np.abs(direction).argmax())
        place = scores @ direction * np.sign(direction[chief])
        plane.append((place, f"direction {number} (mostly observation {chief})"))
    return plane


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


def _world_map(agents: Agents, colours: Integers) -> RegionMap:
    settings = agents.settings
    ring = settings.goal_radius, settings.world_radius
    inner, outer = ring if settings.game == "nav" else (0, 1)  # The outer is observed as 1.
    ticks = (np.arange(_MAP_SIDE) + 0.5) * 2 / _MAP_SIDE - 1
    grid = np.stack(np.meshgrid(ticks, -ticks), axis=-1)
    distance = np.hypot(grid[..., 0], grid[..., 1])
    inside = (distance <= 1) & (distance >= inner / outer)
    places = grid[inside]
    words, actions = converse(agents, places)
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
