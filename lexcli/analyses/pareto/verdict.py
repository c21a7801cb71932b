"""What a front and its controls show, in plain sentences."""

import numpy as np

from lexcli.analyses.grammar.partition_files import class_names
from lexcli.analyses.pareto.analysis import Analysis
from lexcli.analyses.pareto.controls import Controls, Straightness
from lexcli.analyses.pareto.front import Front
from lexcli.analyses.pareto.phases import FIRST_ORDER, SECOND_ORDER, Feature
from lexcli.analyses.pareto.search.archive import Labels
from lexcli.core.arrays import Floats
from lexcli.core.plurals import counted
from lexcli.core.wording import mention
from lexcli.measures.significance import SIGNIFICANCE, p_value
from lexcli.measures.verdicts import is_undecided
from lexcli.tables.table import Table

FEWEST_SHUFFLES = 19
NOTABLE = 8

STRAIGHTER, BETWEEN, LESS_STRAIGHT = "above controls", "between controls", "below controls"
LIKE_CHAINS, LIKE_SHUFFLES, LIKE_BOTH = "as in chains", "as in shuffles", "as in controls"
STRUCTURED, UNDECIDED = "structured", "undecided"


def verdict(analysis: Analysis) -> list[str]:
    """Whether word order carries structure, and whether the front's straightness means anything."""
    controls = analysis.controls
    if controls is None:
        return ["No controls were run, so the front's shape shows nothing about syntax."]
    if analysis.settings.shuffles < FEWEST_SHUFFLES:
        return [f"There is no verdict: a test at the 5% level takes {FEWEST_SHUFFLES} shuffles."]
    sentences = [_describe_order(controls)]
    if controls.straightness:
        sentences.append(_describe_straightness(controls.straightness, analysis.settings.controls))
    if UNDECIDED in brief_verdict(analysis).values():
        sentences.append(
            f"Another seed could tip a test so near the 5% level; more {mention('shuffles')} may "
            "settle it."
        )
    return sentences


def brief_verdict(analysis: Analysis) -> dict[str, str]:
    """The verdict in a few words for each test."""
    controls = analysis.controls if analysis.settings.shuffles >= FEWEST_SHUFFLES else None
    brief = {"word order": "not tested"}
    if controls:
        brief["word order"] = _judge_order(controls)
    if analysis.settings.objectives == "energy":
        straightness = controls and controls.straightness
        brief["straightness"] = _judge(straightness) if straightness else "not tested"
    return brief


def _side(observed: float, controls: Floats) -> int | None:
    """−1 if it is below the controls, 1 if above, 0 if among them, and None if that is unsure."""
    spread = controls.std()
    for side in (-1, 1):
        p = p_value(side * observed, side * controls)
        # Few controls cannot make p small, but can lie too far off to leave a doubt.
        far = side * observed > (side * controls).max() + spread
        if not far and is_undecided(p, len(controls), SIGNIFICANCE):
            return None
        if p <= SIGNIFICANCE:
            return side
    return 0


def _judge_order(controls: Controls) -> str:
    side = _side(controls.information, controls.shuffled_information)
    if side is None and controls.p_order < 0.5:
        return UNDECIDED
    return STRUCTURED if side == 1 else LIKE_SHUFFLES


def _judge(straightness: Straightness) -> str:
    shuffled = _side(straightness.bend, straightness.shuffled)
    markov = _side(straightness.bend, straightness.markov)
    if shuffled is None or markov is None:
        return UNDECIDED
    sides = shuffled, markov
    if all(sides):
        return {-2: STRAIGHTER, 0: BETWEEN, 2: LESS_STRAIGHT}[sum(sides)]
    return LIKE_CHAINS if sides[0] else LIKE_SHUFFLES if sides[1] else LIKE_BOTH


def _describe_order(controls: Controls) -> str:
    opening = {
        STRUCTURED: "Word order carries structure",
        UNDECIDED: "The test of word order is undecided",
        LIKE_SHUFFLES: "Word order shows no structure",
    }[_judge_order(controls)]
    return (
        f"{opening}: neighbours share "
        f"{controls.information:.3f} bits, against {controls.shuffled_information.mean():.3f} in "
        f"{len(controls.shuffled_information):,} shuffled copies (p = {controls.p_order:.2g})."
    )


def _describe_straightness(straightness: Straightness, method: str) -> str:
    def usual(bends: Floats) -> str:
        return "{:.3f} to {:.3f}".format(*np.quantile(bends, [SIGNIFICANCE, 1 - SIGNIFICANCE]))

    opening = {
        STRAIGHTER: "This front is straighter than both controls, which does not show criticality",
        BETWEEN: "This front is straighter than one control, and less so than the other",
        LESS_STRAIGHT: "This front is less straight than both controls",
        LIKE_CHAINS: "Straightness does not set this corpus apart from random chains",
        LIKE_SHUFFLES: "Straightness does not set this corpus apart from shuffles",
        LIKE_BOTH: "Straightness does not set this corpus apart from the controls",
        UNDECIDED: "Straightness leaves it undecided whether this corpus differs from the controls",
    }[_judge(straightness)]
    return (
        f"{opening}: the {'searched' if method == 'search' else method} front strays "
        f"{straightness.bend:.3f} from its chord, where most shuffles stray "
        f"{usual(straightness.shuffled)} (p = {straightness.p_shuffled:.2g}) and most random "
        f"Markov chains {usual(straightness.markov)} (p = {straightness.p_markov:.2g})."
    )


def describe_fronts(analysis: Analysis) -> list[str]:
    """The quality of the fronts, the user's own classes, and the transitions on the best front."""
    summary, front = analysis.summary, analysis.front
    sentences = []
    qualities = [
        f"{summary[f'quality_{method}']:.3f} for the {method}"
        for method in analysis.fronts
        if summary[f"quality_{method}"] is not None
    ]
    if qualities:
        sentences.append(f"Front quality, where the bound is 1: {' and '.join(qualities)}.")
    if analysis.own:
        sentences.append(_describe_own(analysis.own, summary["partition_distance"]))
    sentences += describe_pick(analysis)
    if front.objectives == "energy":
        sentences += [describe_feature(front, feature) for feature in front.features] or [
            f"On the {front.name}, no transition or straight stretch stands out from noise "
            "and survives a change of smoothing."
        ]
    return sentences


def describe_pick(analysis: Analysis) -> list[str]:
    """How much of what neighbours share the picked grammar keeps, if one was picked."""
    if analysis.picked is None:
        return []
    summary = analysis.summary
    classes, kept = summary["picked_classes"], summary["picked_information"]
    return [
        f"The picked grammar, of {counted(classes, 'class')}, keeps "
        f"{kept:.3f} of the {summary['information']:.3f} bits that neighbours share."
    ]


def _describe_own(own: Front, distance: float) -> str:
    opening = f"Your partition into {own.classes[0]} classes"
    if abs(distance) < 1e-9:
        return f"{opening} is on the front."
    measure = "entropy" if own.objectives == "energy" else "information"
    side = "below" if distance > 0 else "above"
    return f"{opening} lies {abs(distance):.3g} bits of {measure} {side} the front."


def describe_feature(front: Front, feature: Feature) -> str:
    finer, coarser = front.classes[[feature.first, feature.last]]
    low, high = front.points.energy[[feature.first, feature.last]]
    if feature.kind == SECOND_ORDER:
        return (
            f"Second-order transition at energy {low:.2f}: one grammar, of {finer} classes, holds "
            f"from β̂ = {feature.beta_low:.3f} to {feature.beta_high:.3f} (a turn of "
            f"{feature.size:.0f}°)."
        )
    if feature.kind == FIRST_ORDER:
        return (
            f"First-order transition at β̂ = {feature.beta_low:.3f}: energy jumps from {low:.2f} to "
            f"{high:.2f}, and classes from {finer} to {coarser}, over a cavity "
            f"{feature.size:.3f} deep."
        )
    return (
        f"Straight stretch at β̂ = {feature.beta_low:.3f}, from energy {low:.2f} to {high:.2f}: "
        f"{feature.size:.0%} of the front."
    )


def notable_grammars(analysis: Analysis) -> Table:
    """The grammars that win over the widest ranges of β̂ or, for information, at each doubling."""
    front = analysis.front
    measures = {}
    if front.objectives == "energy":
        widths = np.nan_to_num(np.diff(front.betas.clip(max=2), axis=1).ravel(), nan=-1)
        places = np.sort([place for place in np.argsort(-widths)[:NOTABLE] if widths[place] >= 0])
        measures = {"beta_low": front.betas[:, 0], "beta_high": front.betas[:, 1]}
        measures = {"energy": front.points.energy, "entropy": front.points.entropy} | measures
    else:
        places = np.flatnonzero(
            np.isin(front.classes, [2, 4, 8, 16, 32, 50, 100, front.classes[0]])
        )
    measures["information"] = front.information
    return Table.from_rows(
        {
            "classes": int(front.classes[place]),
            **{name: float(values[place]) for name, values in measures.items()},
            "merged": describe_classes(analysis, front.labels[place]),
        }
        for place in places
    )


def describe_classes(analysis: Analysis, labels: Labels, most: int = 3) -> str:
    """The most used of the classes that merge symbols."""
    counts, sizes = analysis.hierarchy.counts, np.bincount(labels)
    names = class_names(labels.astype(np.int64), analysis.corpus.alphabet, counts)
    by_use = np.argsort(-np.bincount(labels, counts.sum(axis=1)), kind="stable")
    merged = [names[label] for label in by_use.tolist() if sizes[label] > 1]
    shown = [*merged[:most], "…"] if len(merged) > most else merged
    return ", ".join(shown) or "none"
