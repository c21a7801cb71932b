"""The speed and quality of searches for fronts. Run: python -m benchmarks.pareto"""

import tempfile

from benchmarks import corpora
from benchmarks.grammar import write_long_corpus
from benchmarks.harness import Figure, best_time, report, whole_process
from lexcli.analyses.grammar.grammar import grammar
from lexcli.analyses.pareto.pareto import pareto


def search_quality(corpus, **settings):
    return pareto(corpus, method="search", shuffles=0, **settings).summary[0]["quality_search"]


def measure():
    english = grammar(corpora.treebank(), symbols="penn").corpus
    worst = min(search_quality(english, seed=seed) for seed in range(5))
    yield Figure("Quality of the default search on English, worst of 5 seeds", worst, "", 0.8)
    seconds = best_time(lambda: search_quality(english, seed=1))
    yield Figure("That search, with its phases", seconds, "s", at_most=1)
    gap = search_quality(english, seed=5, effort=100) - worst
    yield Figure("Quality gained by a search 100 times longer", gap, "", at_most=0.005)

    pareto(english, objectives="information", shuffles=0)  # Compiles what the commands below use.
    pareto(corpora.english("sherlock"), symbols="words", vocabulary=600, effort=0.01, shuffles=1)
    default = "pareto", "--format", "table"
    yield whole_process("`lexcli pareto` with its controls", *default, at_most=3, repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        words = "pareto", *write_long_corpus(folder, "words"), "--symbols", "words"
        classes = "--objectives", "information", "--vocabulary", 1000
        yield whole_process("Classes of 1,000 words of a million", *words, *classes, at_most=20)
        yield whole_process("The front of 300 words of a million", *words)
        speeches = "pareto", corpora.english(), "--symbols", "words", "--seed", 1
        yield whole_process("300 words by flip moves", *speeches, "--moves", "flip", at_most=60)
        yield whole_process("The front of 2,000 words", *speeches, "--vocabulary", 2000, at_most=60)
        longest = "pareto", *write_long_corpus(folder, "penn", 10**7)
        yield whole_process("The front of ten million words", *longest)


if __name__ == "__main__":
    report(measure())
