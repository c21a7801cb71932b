"""The tables of docs/methods/grammars.md. Run: python -m benchmarks.grammar_tables"""

from itertools import chain

import numpy as np

from benchmarks.grammar import TREEBANK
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
        fits = [grammar(english, window=window, penalty=p).summary[0] for p in (None, 1e-3, 1e-6)]
        yield window, *(fit["held_out_bits"] for fit in fits)


if __name__ == "__main__":
    corpus = grammar(TREEBANK, symbols="penn").corpus
    show(["Moves", "Penalty", "KL from the data", "Held-out bits"], moves(corpus))
    show(["Window", "Default penalty", "Penalty 1e-3", "Penalty 1e-6"], windows(corpus))
