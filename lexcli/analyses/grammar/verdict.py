"""What a grammar shows, in plain sentences."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from lexcli.core.plurals import counted
from lexcli.tables.table import Row

if TYPE_CHECKING:
    from lexcli.analyses.grammar.fitted import Grammar

LEAST_GAIN = 0.005
"""Held-out bits per symbol below which two models count as level."""


def describe_pair(
    grammar: Grammar, first: int, second: int, positions: tuple[int, int] = (1, 2)
) -> str:
    """How often one class follows another, beside what their frequencies alone would give."""
    counts = grammar.pairs[positions].count
    seen = int(counts[first, second])
    expected = counts[first].sum() * counts[:, second].sum() / counts.sum()
    gap = positions[1] - positions[0]
    follows = "follows" if gap == 1 else f"comes {gap} places after"
    verb = f"never {follows}" if seen == 0 else follows
    times = "" if seen == 0 else " once" if seen == 1 else f" {seen:,} times"
    chance = f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"
    before, after = (_quoted(grammar.names[each]) for each in (first, second))
    return f"{after} {verb} {before}{times}; chance gives {chance}."


def _quoted(name: str) -> str:
    """Punctuation in a name must not read as the sentence's own."""
    return name if name.rstrip("$").isalnum() else f'"{name}"'


def strongest(grammar: Grammar, count: int = 5) -> tuple[list[str], list[str]]:
    """The strongest attractions between neighbours, and the strongest repulsions.

    A rare pair's ratio to chance is mostly noise, so pairs rank by the nearer end of a three-sigma
    Poisson interval on that ratio. Pairs whose interval includes 1 are left out.
    """
    counts = grammar.pairs[1, 2].count
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    # The square root of a Poisson count has a standard deviation of about a half.
    at_least = np.maximum(np.sqrt(counts) - 1.5, 0) ** 2 / np.maximum(expected, 1)
    at_most = expected / (np.sqrt(counts + 1) + 1.5) ** 2
    end = grammar.labels[grammar.corpus.end]
    if (grammar.labels == end).sum() == 1:
        at_most[end, end] = 0  # That no sentence is empty says nothing of grammar.

    def top(ratios: np.ndarray) -> list[str]:
        cells = np.flatnonzero(ratios > 1)
        cells = cells[np.argsort(-ratios.ravel()[cells], kind="stable")[:count]]
        return [describe_pair(grammar, *divmod(cell, len(counts))) for cell in cells.tolist()]

    return top(at_least), top(at_most)


def describe_fit(grammar: Grammar) -> list[str]:
    """The size of the corpus, the quality of the fit, and whether a longer window helps."""
    fit = grammar.summary[0]
    classes = counted(fit["classes"], "class")
    solver = (
        f"{'converged' if fit['converged'] else 'did not converge'} in {fit['iterations']} steps"
    )
    if fit["penalty"] is None:
        solver = "converged exactly (closed form)"
    divergence = "there are too many states to sum for KL"
    if fit["kl"] is not None:
        divergence = f"KL from the data is {fit['kl']:.3f} bits"
    return [
        f"{fit['corpus']}: {fit['pairs']:,} pairs of {fit['symbols']} symbols, in {classes}. "
        f"Neighbours share {fit['information']:.3f} bits.",
        f"The fit by {fit['moves']} moves {solver}; {divergence}.",
        _describe_held_out(fit),
        *([_describe_scored(fit)] if "scored" in fit else []),
    ]


def _describe_scored(fit: Row) -> str:
    cost = f"{fit['scored']} costs {fit['scored_bits']:.3f} bits per symbol"
    if unknown := fit["scored_unknown"]:
        return f"{cost}, with the {100 * unknown:.3g}% of its symbols that the grammar lacks."
    return f"{cost}."


def _describe_held_out(fit: Row) -> str:
    bits, pairs = fit["held_out_bits"], fit["held_out_bits_pairs"]
    if bits is None:
        return "There are too few sentences to hold any out: that takes 10."
    if fit["window"] == 2:
        return f"Held-out sentences cost {bits:.3f} bits per symbol."
    outcome = "helps" if pairs - bits > LEAST_GAIN else "does not help"
    return (
        f"Held-out sentences cost {bits:.3f} bits per symbol, against {pairs:.3f} with pairs: "
        f"a window of {fit['window']} {outcome}."
    )
