"""The tables of docs/methods/fronts.md. Run: python -m benchmarks.pareto_tables [TABLE...]

The tables are findings, searched_controls, word_classes and convergence; the last takes minutes.
"""

import sys

import numpy as np

from benchmarks import corpora
from benchmarks.grammar_tables import show
from benchmarks.pareto import search_quality
from lexcli.analyses.grammar.grammar import grammar
from lexcli.analyses.grammar.maxent.counts import mutual_information
from lexcli.analyses.pareto.pareto import pareto
from lexcli.measures.entropy import entropy

CORPORA = {
    "English PUD, Penn": ("ud-en-pud", "penn"),
    "English PUD, UPOS": ("ud-en-pud", "upos"),
    "Spanish PUD, UPOS": ("ud-es-pud", "upos"),
    "Finnish PUD, UPOS": ("ud-fi-pud", "upos"),
    "State of the Union, Penn": ("state-union", "penn"),
    "Sherlock Holmes, Penn": ("sherlock", "penn"),
    "Emergent, tokens": ("emergent/V13L5s0_full.jsonl", "tokens"),
}
WORD_CLASSES = 17


def read(path, symbols, **settings):
    return grammar(corpora.SHARED / "data" / path, symbols=symbols, **settings).corpus


def straightness(summary):
    controls = [
        f"{summary[f'bend_{name}']:.3f} ({summary[f'p_straight_{name}']:.2g})"
        for name in ("shuffled", "markov")
    ]
    return summary["bend_tested"], *controls


def findings():
    summaries = {name: pareto(read(*source), seed=1).summary[0] for name, source in CORPORA.items()}
    show(
        ["Corpus", "Information", "Shuffled", "p", "Bend", "Shuffles (p)", "Chains (p)"],
        [
            (
                name,
                s["information"],
                s["information_shuffled"],
                f"{s['p_order']:g}",
                *straightness(s),
            )
            for name, s in summaries.items()
        ],
    )
    show(
        ["Corpus", "Dendrogram", "Search", "On the dendrogram", "On the searched front"],
        [
            (
                name,
                s["quality_dendrogram"],
                s["quality_search"],
                *map(lambda m, s=s: kinds(s, m), ("dendrogram", "search")),
            )
            for name, s in summaries.items()
        ],
    )


def kinds(summary, method):
    found = [each for each in summary["transitions"] if each["method"] == method]
    return ", ".join(f"{each['kind']} at {each['beta_low']:.2f}" for each in found) or "none"


def searched_controls():
    [summary] = pareto(read("ud-en-pud", "penn"), seed=1, controls="search", shuffles=199).summary
    show(["Bend", "Shuffles (p)", "Chains (p)"], [straightness(summary)])


def agreement(classes, tags):
    """Many-to-one accuracy, and the V-measure."""
    table = np.zeros((classes.max() + 1, tags.max() + 1))
    np.add.at(table, (classes, tags), 1)
    v_measure = 2 * mutual_information(table) / (entropy(table.sum(0)) + entropy(table.sum(1)))
    return f"{table.max(axis=1).sum() / table.sum():.2f} / {v_measure:.2f}"


def word_classes():
    rows = []
    for language, path in (
        ("English", "ud-en-pud"),
        ("Spanish", "ud-es-pud"),
        ("Finnish", "ud-fi-pud"),
    ):
        words, tags = read(path, "words", vocabulary=1000), read(path, "upos")
        assert np.array_equal(words.series == words.end, tags.series == tags.end)
        [analysis] = pareto(words, objectives="information", shuffles=0, seed=1).analyses
        counts = words.counts()
        ranks = np.argsort(np.argsort(-counts, kind="stable"))
        share_before = (np.cumsum(np.sort(counts)[::-1]) - np.sort(counts)[::-1]) / counts.sum()
        partitions = [
            analysis.grammar(classes=WORD_CLASSES).labels,
            analysis.hierarchy.level(WORD_CLASSES),
            np.minimum(ranks, WORD_CLASSES - 1),
            (share_before[ranks] * WORD_CLASSES).astype(int),
        ]
        scored = (words.series != words.end) & (words.series != words.rest)
        covered = f"{scored.sum() / (words.series != words.end).sum():.0%}"
        symbols, gold = words.series[scored], tags.series[scored]
        rows.append(
            [language, covered, *(agreement(labels[symbols], gold) for labels in partitions)]
        )
    show(["Treebank", "Tokens", "Search", "Dendrogram", "Commonest words", "Frequency bands"], rows)


def convergence():
    sources = {name: read(*CORPORA[name]) for name in list(CORPORA)[::3]}
    sources["Sherlock Holmes, letters"] = read("sherlock", "letters")
    sources["Sherlock Holmes, 100 words"] = read("sherlock", "words", vocabulary=100)
    sources["State of the Union, 300 words"] = read("state-union", "words")

    def row(name):
        usual = [search_quality(sources[name], seed=seed) for seed in range(3)]
        longer = search_quality(sources[name], seed=3, effort=100)
        return name, f"{min(usual):.4f} to {max(usual):.4f}", f"{longer:.4f}"

    show(["Corpus", "Effort 1, three seeds", "Effort 100"], map(row, sources))


if __name__ == "__main__":
    tables = {
        table.__name__: table for table in (findings, searched_controls, word_classes, convergence)
    }
    for chosen in sys.argv[1:] or tables:
        tables[chosen]()
