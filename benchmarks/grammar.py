"""Fitting grammars, at the usual size and far above it. Run: python -m benchmarks.grammar"""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks import corpora
from benchmarks.harness import Figure, best_time, report, whole_process
from lexcli.analyses.grammar.grammar import grammar


def write_long_corpus(folder, symbols, length=10**6):
    """Sentences of the speeches with a third of their symbols redrawn, as a file of tokens.

    Mere copies would have no more distinct pairs and windows than the speeches, and fit too easily.
    """
    corpus = grammar(corpora.english(), symbols=symbols, vocabulary=2000).corpus
    random = np.random.default_rng(0)
    series = np.resize(corpus.series, length)
    inner = series[series != corpus.end]
    redrawn = (series != corpus.end) & (random.random(length) < 1 / 3)
    series[redrawn] = random.choice(inner, redrawn.sum())
    words = np.array([f"w{number} " for number in range(len(corpus.alphabet))], object)
    words[corpus.end] = "\n"
    path = Path(folder) / f"{symbols}-{length}.tokens"
    path.write_text("".join(words[series]))
    return path, "--input-format", "tokens", "--padding", "none"


def write_parts(folder, count=100):
    """Files that each have a random half of the treebank's sentences."""
    sentences, random = (
        corpora.treebank().read_text().strip().split("\n\n"),
        np.random.default_rng(0),
    )
    paths = [Path(folder) / f"part-{number}.conllu" for number in range(count)]
    for path in paths:
        path.write_text("".join(f"{each}\n\n" for each in sentences if random.random() < 0.5))
    return paths


def all_levels(corpus, moves):
    finest = grammar(corpus, moves=moves)
    return [finest.at(classes) for classes in range(33, 0, -1)]


def measure():
    english = grammar(corpora.treebank(), symbols="penn", window=3).corpus
    for moves in ("swap", "flip"):
        seconds = best_time(lambda moves=moves: all_levels(english, moves))
        yield Figure(f"All 34 levels by {moves} moves", seconds, "s", at_most=1)
    yield whole_process("`lexcli grammar`", "grammar", "--format", "table", repeats=3)
    with tempfile.TemporaryDirectory() as folder:
        classes = "grammar", *write_long_corpus(folder, "penn")
        words = "grammar", *write_long_corpus(folder, "words"), "--symbols", "words"
        yield whole_process("A window of 3 on a million words", *classes, "--window", 3, at_most=5)
        yield whole_process("A window of 5 on a million words", *classes, "--window", 5)
        yield whole_process("A window of 3 over a vocabulary of 300", *words, "--window", 3)
        yield whole_process(
            "Four million pairs of 2,000 words as CSV", *words, "--vocabulary", 2000
        )
        yield whole_process(
            "Distances between 100 corpora", "grammar", *write_parts(folder), "--distances"
        )
        longest = "grammar", *write_long_corpus(folder, "penn", 10**7)
        yield whole_process("A window of 3 on ten million words", *longest, "--window", 3)


if __name__ == "__main__":
    report(measure())
