"""The view of one FiLex run."""

import math

from lexcli.charts.view import View
from lexcli.models.filex.simulation import FilexRun
from lexcli.models.filex.system import Filex
from lexcli.runs.view import lexicon_chart, lexicon_table, trace_chart


def entropy_sentence(entropy: float, size: int) -> str:
    return (
        f"Entropy {entropy:.4g} bits of at most {math.log2(size):.4g}:"
        f" as much as {2**entropy:,.1f} equally common words."
    )


def run_view(run: FilexRun, system: Filex) -> View:
    charts = [lexicon_chart(run.probabilities)]
    if system.detail == "trace":
        charts.append(trace_chart([run.trace], "iteration"))
    tables = (
        {"Commonest words": lexicon_table(run.probabilities)} if system.detail == "lexicon" else {}
    )
    sentences = [entropy_sentence(run.entropy, run.settings.size)]
    if system.exact:
        sentences.append(
            f"1 − Σp² is {run.diversity:.5g} in this run;"
            f" its exact expectation is {run.expected_diversity:.5g}."
        )
    return View(charts=charts, tables=tables, sentences=sentences)
