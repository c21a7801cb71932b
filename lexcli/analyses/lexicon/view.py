"""Lexicons measured from corpora: frequency against rank, and FiLex's fit in words."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.analyses.lexicon.law_view import LAW_NAMES, describe_laws, law_charts, spaced_ranks
from lexcli.analyses.lexicon.result import Lexicon, Lexicons
from lexcli.charts.model import (
    GUIDE,
    Axis,
    Band,
    Chart,
    Intervals,
    Layer,
    Line,
    Panels,
    Plot,
    Points,
)
from lexcli.charts.view import View
from lexcli.core.text import show_cell
from lexcli.core.wording import mention
from lexcli.corpus.series import unused_name
from lexcli.measures.significance import SIGNIFICANCE
from lexcli.measures.verdicts import is_undecided
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from lexcli.analyses.lexicon.fit import FilexFit

_RANK_TITLE = "Frequency against rank"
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
    lexicons, sample = result.lexicons, result.reading.sample
    charts: list[Chart] = [rank_plot(*lexicons)]
    if len(lexicons) > 1 and lexicons[0].fit:
        panels = [
            replace(rank_plot(replace(each, name="corpus")), title=each.name) for each in lexicons
        ]
        charts = [Panels(_RANK_TITLE, panels)]
    if len(lexicons) > 1:
        charts.append(_entropy_plot(result))
    if laws := {each.name: each.laws for each in lexicons if each.laws}:
        charts += law_charts(laws)
    names = lexicons[0].name if len(lexicons) == 1 else f"{len(lexicons)} corpora"
    drawn = f", means of {result.reading.draws} samples of {sample:,}" if sample else ""
    heading = f"Lexicon of {names}{drawn}, seed {result.seed}"
    extras = {"heaps": result.heaps} if laws else {}
    return View(heading, charts, {"": _table(result)}, remarks(result), result.summary, extras)


def rank_plot(*lexicons: Lexicon) -> Plot:
    """Each word's share against its rank, over the band of a fit where there is one."""
    layers: list[Layer] = []
    for style, each in enumerate(lexicons):
        tokens = each.counts.sum()
        if each.fit is not None:
            layers += _band(each.fit, int(tokens))
        ranks = spaced_ranks(len(each.counts))
        kind = Points if len(lexicons) == 1 else Line
        layers.append(kind(ranks, each.counts[ranks - 1] / tokens, each.name, style))
    return Plot(_RANK_TITLE, Axis("rank", log=True), Axis("share of tokens", log=True), layers)


def _entropy_plot(result: Lexicons) -> Plot:
    columns = result.summary.columns
    value, low, high = (
        np.array(columns[f"entropy_corrected{end}"], float) for end in ("", "_low", "_high")
    )
    return Plot(
        "Entropy of a token, with its 95% interval",
        Axis.named("", columns["corpus"]),
        Axis("bias-corrected entropy, bits"),
        [Intervals(np.arange(len(value)), value, low=low, high=high)],
    )


def _band(fit: "FilexFit", tokens: int) -> list[Layer]:
    floor = 0.5  # A log axis has no place for a count of zero.
    ranks = spaced_ranks(int((fit.band[2] > floor).sum()))
    low, middle, high = np.maximum(fit.band[:, ranks - 1], floor) / tokens
    drawn = fit.band[1, ranks - 1] > floor
    return [
        Band(ranks, low, "95% of FiLex's lexicons", 1, high),
        Line(ranks[drawn], middle[drawn], f"median at β = {show_beta(fit.beta)}", GUIDE),
    ]


def _table(result: Lexicons) -> Table:
    rows = list(result.summary)
    for row in rows:
        for name, of in (("interval", "entropy_corrected"), ("zipf_interval", "zipf_alpha")):
            ends = row.get(f"{of}_low"), row.get(f"{of}_high")
            row[name] = None if None in ends else " to ".join(map(show_cell, ends))
    if len(rows) > _MOST_SIDE_BY_SIDE:
        shown = ["corpus", "tokens", "unique_tokens", "entropy_corrected", "interval"]
        shown += [name for name in ("beta", "plausible") if name in rows[0]]
        if "unit" in rows[0]:
            laws = ["zipf_alpha", "zipf_plausible", "heaps_exponent", "abbreviation_tau"]
            shown[1:] = ["entropy_corrected", *laws]
        return Table({name: [row[name] for row in rows] for name in shown})
    meanings = _MEANINGS | LAW_NAMES
    known = [name for name in meanings if any(row.get(name) is not None for row in rows)]
    columns: dict[str, list[Any]] = {"": [meanings[name] for name in known]}
    for row in rows:
        columns[unused_name(columns, row["corpus"])] = [row[name] for name in known]
    return Table(columns)


def show_beta(beta: float) -> str:
    return "∞" if beta == math.inf else f"{beta:,}"


def remarks(result: Lexicons) -> list[str]:
    """What the fits and the laws show, where the corpora are few, and what to beware of."""
    lexicons, sentences = result.lexicons, []
    for each in lexicons if len(lexicons) <= _MOST_SIDE_BY_SIDE else ():
        found = describe_fit(each.fit) if each.fit else []
        found += describe_laws(each.laws) if each.laws else []
        sentences += [f"{each.name}: {' '.join(found)}"] if found and len(lexicons) > 1 else found
    once = max(np.count_nonzero(each.counts == 1) / each.counts.sum() for each in lexicons)
    if once > _MANY_UNSEEN:
        sentences.append(
            f"{'Up to ' if len(lexicons) > 1 else ''}{once:.0%} of the tokens are words seen only "
            "once, so many more are unseen, and even the corrected entropy is likely too low. The "
            "entropies of pairs and of lines are far too low: they mostly tell the corpus's size."
            + (
                ""
                if result.reading.sample
                else f" Compare corpora at one size, with {mention('sample')}."
            )
        )
    if result.reading.sample:
        also = " and the fit" if lexicons[0].fit else ""
        sentences.append(f"The plotted counts{also} are those of the first sample.")
    return sentences


def describe_fit(fit: "FilexFit") -> list[str]:
    if fit.beta_low is None or fit.beta_high is None:
        span = "no β at all gives counts this " + ("even" if fit.beta > 1 else "uneven")
    elif fit.beta_high == math.inf:
        span = f"95% interval from {fit.beta_low:,} up: there are too few tokens to bound it above"
    else:
        span = f"95% interval {fit.beta_low:,} to {fit.beta_high:,}"
    held = f"α = {fit.alpha:g}, S = {fit.size:,} and N = {fit.iterations:,}"
    shape = f"(p = {fit.p_value:.2g} for its shape, from {fit.simulations} simulations)"
    doubt = f"That p is too near 5% to settle it: raise {mention('simulations')}."
    return [
        f"With {held} held, the best β is {show_beta(fit.beta)} ({span}).",
        f"FiLex could have made this lexicon {shape}."
        if fit.plausible
        else f"FiLex with these settings would hardly make this lexicon {shape}, "
        "so β describes it only loosely.",
        *([doubt] if is_undecided(fit.p_value, fit.simulations, SIGNIFICANCE) else []),
    ]
