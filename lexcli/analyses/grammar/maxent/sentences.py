"""Write synthetic sentences with a model of classes."""

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Windows
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.core.arrays import Integers
from lexcli.core.progress import Progress, unwatched

LONGEST_SENTENCE = 1000


def generate(
    model: Model,
    labels: Integers,
    end: int,
    openings: Integers,
    random: np.random.Generator,
    progress: Progress = unwatched,
) -> list[Integers]:
    """One sentence, without its end, after each row of `openings`, which are contexts of classes.

    Each class is drawn from the model given those before it, and mapped back to one of its symbols
    uniformly. A sentence stops at the symbol `end`, or at `LONGEST_SENTENCE` symbols.
    """
    sizes, by_class = np.bincount(labels), np.argsort(labels, kind="stable")
    firsts = sizes.cumsum() - sizes
    contexts, running = openings, np.arange(len(openings))
    owners: list[Integers] = []
    written: list[Integers] = []
    while len(running) and len(written) < LONGEST_SENTENCE:
        classes, draws = np.empty(len(running), np.int64), random.random((len(running), 1))
        for chunk, chances in model.continuations(contexts):
            progress(len(openings) - len(running), len(openings))
            classes[chunk] = (chances[:, :-1].cumsum(axis=1) <= draws[chunk]).sum(axis=1)
        symbols = by_class[firsts[classes] + random.integers(sizes[classes])]
        going = symbols != end
        contexts, running = np.column_stack([contexts[:, 1:], classes])[going], running[going]
        owners.append(running)
        written.append(symbols[going])
    owner = np.concatenate(owners)
    ends = np.bincount(owner, minlength=len(openings)).cumsum()
    return np.split(np.concatenate(written)[np.argsort(owner, kind="stable")], ends[:-1])


def draw_openings(windows: Windows, end: int, count: int, random: np.random.Generator) -> Integers:
    """Contexts that end a sentence, drawn from the corpus, for new sentences to follow."""
    weights = windows.counts * (windows.states[:, -1] == end)
    return windows.states[random.choice(len(weights), count, p=weights / weights.sum()), 1:]
