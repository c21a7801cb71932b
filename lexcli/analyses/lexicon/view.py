"""Lexicons measured from corpora: frequency against rank, and FiLex's fit in words."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.analyses.lexicon.lexicon import Lexicon, Lexicons
from lexcli.charts.model import GUIDE, Axis, Band, Layer, Line, Plot, Points
from lexcli.charts.view import View, show_cell
from lexcli.core.arrays import Integers
from lexcli.corpus.series import unused_name
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.analyses.lexicon.fit import FilexFit

_MOST_RANKS = 400
_MOST_SIDE_BY_SIDE = 4
_MANY_UNSEEN = 0.02

_MEANINGS = {
    "tokens": "tokens",
    "lines": "lines (messages or sentences)",
    "unique_tokens": "distinct tokens",
    "unique_lines": "distinct lines",
    "tokens_per_line": "tokens per line",
    "tokens_per_line_sd": "  its standard deviation",
    "entropy": "entropy of a token as counted, bits",
    "entropy_normalized": "  over log₂ of the distinct tokens",
    "entropy_per_line": "  times the tokens per line",
    "entropy_corrected": "entropy of a token, bias-corrected",
    "interval": "  its 95% interval",
    "bigram_entropy": "entropy of a pair of tokens",
    "conditional_entropy": "entropy of a token given the one before",
    "message_entropy": "entropy of a whole line as counted",
}


def lexicon_view(result: Lexicons) -> View:
    lexicons = result.lexicons
    fitted = any(each.fit for each in lexicons)
    charts = [rank_plot(each) for each in lexicons] if fitted else [rank_plot(*lexicons)]
    names = lexicons[0].name if len(lexicons) == 1 else f"{len(lexicons)} corpora"
    sentences = [sentence for each in lexicons for sentence in _remarks(each, len(lexicons) > 1)]
    return View(
        f"Lexicon of {names}, seed {result.seed}",
        charts,
        {"": _table(result)},
        sentences,
        result.summary,
    )


def rank_plot(*lexicons: Lexicon) -> Plot:
    """Each word's share against its rank, over the band of a fit where there is one."""
    layers: list[Layer] = []
    for style, each in enumerate(lexicons):
        tokens = each.counts.sum()
        if each.fit is not None:
            layers += _band(each.fit, int(tokens))
        ranks = _ranks(len(each.counts))
        layers.append(Points(ranks, each.counts[ranks - 1] / tokens, each.name, style))
    axes = Axis("rank", log=True), Axis("share of tokens", log=True)
    return Plot("Frequency against rank", *axes, layers)


def _ranks(words: int) -> Integers:
    """Every rank, or for a large lexicon as many as a log axis can tell apart."""
    if words <= _MOST_RANKS:
        return np.arange(1, words + 1)
    return np.unique(np.geomspace(1, words, _MOST_RANKS).round().astype(np.int64))


def _band(fit: "FilexFit", tokens: int) -> list[Layer]:
    floor = 0.5  # A log axis has no place for a count of zero.
    ranks = _ranks(int((fit.band[2] > floor).sum()))
    low, middle, high = np.maximum(fit.band[:, ranks - 1], floor) / tokens
    drawn = fit.band[1, ranks - 1] > floor
    return [
        Band(ranks, low, "95% of FiLex's lexicons", 1, high),
        Line(ranks[drawn], middle[drawn], f"median at β = {_show_beta(fit.beta)}", GUIDE),
    ]


def _table(result: Lexicons) -> Table:
    rows = list(result.summary)
    for row in rows:
        ends = row["entropy_corrected_low"], row["entropy_corrected_high"]
        row["interval"] = None if None in ends else " to ".join(map(show_cell, ends))
    if len(rows) > _MOST_SIDE_BY_SIDE:
        shown = ("corpus", "tokens", "unique_tokens", "entropy", "entropy_corrected", "interval")
        return Table({name: [row[name] for row in rows] for name in shown})
    known = [name for name in _MEANINGS if any(row[name] is not None for row in rows)]
    columns: dict[str, list[Any]] = {"": [_MEANINGS[name] for name in known]}
    for row in rows:
        columns[unused_name(columns, row["corpus"])] = [row[name] for name in known]
    return Table(columns)


def _show_beta(beta: float) -> str:
    return "∞" if beta == math.inf else f"{beta:,}"


def _remarks(lexicon: Lexicon, named: bool) -> list[str]:
    remarks = [] if lexicon.fit is None else describe_fit(lexicon.fit)
    once = np.count_nonzero(lexicon.counts == 1) / lexicon.counts.sum()
    if once > _MANY_UNSEEN:
        remarks.append(
            f"{once:.0%} of the tokens are words seen only once, so many more are unseen, and even "
            "the corrected entropy is likely too low. Compare corpora of the same size."
        )
    return [f"{lexicon.name}: {' '.join(remarks)}"] if named and remarks else remarks


def describe_fit(fit: "FilexFit") -> list[str]:
    if fit.beta_low is None or fit.beta_high is None:
        span = "no β at all gives counts this " + ("even" if fit.beta > 1 else "uneven")
    elif fit.beta_high == math.inf:
        span = f"95% interval from {fit.beta_low:,} up: there are too few tokens to bound it above"
    else:
        span = f"95% interval {fit.beta_low:,} to {fit.beta_high:,}"
    held = f"α = {fit.alpha:g}, S = {fit.size:,} and N = {fit.iterations:,}"
    shape = f"(p = {fit.p_value:.2g} for its shape, from {fit.simulations} simulations)"
    return [
        f"With {held} held, the best β is {_show_beta(fit.beta)} ({span}).",
        f"FiLex could have made this lexicon {shape}."
        if fit.plausible
        else f"FiLex with these settings would hardly make this lexicon {shape}, "
        "so β describes it only loosely.",
    ]
