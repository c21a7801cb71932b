"""The tables of docs/methods/grammars.md. Run: python -m benchmarks.grammar_tables"""

from itertools import chain

import numpy as np

from benchmarks import corpora
from lexcli.analyses.grammar.distances import PairTable, compare
from lexcli.analyses.grammar.grammar import grammar
from lexcli.analyses.grammar.maxent.model import Model


def show(header, rows):
    """Print a Markdown table."""
    for cells in chain([header, ["---"] * len(header)], rows):
        texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
        print("| " + " | ".join(texts) + " |", flush=True)
    print()


def moves(english):
    for name, penalty in (("swap", None), *(("flip", p) for p in (1e-9, 1e-6, 1e-3, 3e-3, 1e-1))):
        fit = grammar(english, moves=name, penalty=penalty).summary[0]
        yield name, f"{penalty:g}" if penalty else "", fit["kl"], fit["held_out_bits"]
    uniform = Model(2, np.zeros((1, 34, 34))).divergence(grammar(english).windows)
    yield "a uniform model, for scale", "", uniform, np.log2(34)


def windows(english):
    for window in (2, 3, 4, 5):
        penalties = (None, 1e-3, 1e-6) if window > 2 else [None] * 3  # Pairs need none.
        fits = [grammar(english, window=window, penalty=p).summary[0] for p in penalties]
        yield window, *(fit["held_out_bits"] for fit in fits)


def clusterings(english):
    for on in ("energies", "couplings"):
        halves = grammar(english, classes=2, cluster_on=on)
        kept = [halves.at(classes).summary[0]["information"] for classes in (4, 8, 16)]
        yield on, " against ".join(f"`{name}`" for name in halves.names), *kept


def vocabularies():
    english, *others = (corpora.SHARED / f"data/ud-{each}-pud" for each in ("en", "es", "fi"))
    for vocabulary in (30, 300, 2000):
        options = {"symbols": "words", "vocabulary": vocabulary}
        fits = [grammar(english, score=other, **options).summary[0] for other in others]
        bits = [fits[0]["held_out_bits"], *(fit["scored_bits"] for fit in fits)]
        yield f"{vocabulary:,}", *(f"{each:.1f}" for each in bits)


def floors():
    random = np.random.default_rng(0)
    for name, path, symbols, share in (
        ("English PUD, UPOS", corpora.treebank(), "upos", 0.5),
        ("English PUD, UPOS", corpora.treebank(), "upos", 0.05),
        ("English PUD, 300 words", corpora.treebank(), "words", 0.2),
        ("An emergent language", corpora.messages(), "tokens", 0.2),
        ("English PUD, every word", corpora.treebank(), "words", 0.2),
    ):
        corpus = grammar(path, symbols=symbols).corpus
        corpus = corpus.whole if name.endswith("every word") else corpus
        lengths, found = corpus.lengths() + 1, []
        for _ in range(200):
            dealt = np.repeat(random.permutation(len(lengths)) < share * len(lengths), lengths)
            found.append(compare(*(PairTable.of(corpus.keep(side)) for side in (dealt, ~dealt))))
        distance, floor = np.mean(found, axis=0)
        yield name, f"{share:.0%}", f"{distance:.4f}", f"{floor:.4f}"


if __name__ == "__main__":
    corpus = grammar(corpora.treebank(), symbols="penn").corpus
    show(["Moves", "Penalty", "KL from the data", "Held-out bits"], moves(corpus))
    show(["Window", "Default penalty", "Penalty 1e-3", "Penalty 1e-6"], windows(corpus))
    show(["`--vocabulary`", "English, held out", "Spanish", "Finnish"], vocabularies())
    show(["Cluster on", "Top split", "Bits kept by 4 classes", "8", "16"], clusterings(corpus))
    show(["Corpus", "Smaller part", "Mean distance", "Mean floor"], floors())
