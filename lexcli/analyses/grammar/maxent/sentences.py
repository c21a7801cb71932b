"""Write synthetic sentences with a model of classes, and score real ones by it."""

from dataclasses import dataclass

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Text, Windows
from lexcli.analyses.grammar.maxent.model import Model
from lexcli.core.arrays import Floats, Integers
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


@dataclass(frozen=True, eq=False)
class Scores:
    """For each sentence, sums in bits over the windows that end at its symbols and at its end."""

    energy: Floats
    """NaN where the model cannot be normalised, or lacks a symbol."""
    surprisal: Floats


def score(
    model: Model,
    labels: Integers,
    within: Floats,
    alone: Floats,
    text: Text,
    progress: Progress = unwatched,
) -> Scores:
    """Score the text as a ring, so that its first sentence also follows the end of one.

    `within` is each symbol's cost given its class. Symbols past the end of `labels` are unknown to
    the model. A window that holds one has no energy, and its last symbol costs what it does
    `alone`, or nothing if that is the unknown one.
    """
    unknown = len(labels)
    lead = text.series.take(range(1 - model.width, 0), mode="wrap")
    series = np.append(lead, text.series)
    series = series.clip(max=min(unknown, int(series.max())))
    ring = Text(series, unknown + 1, 0, np.zeros(1, int))
    sentence_ends = text.sentence_lengths.cumsum()
    sums = np.zeros((2, len(sentence_ends)))
    for span, codes, _ in ring.windows(model.width):
        progress(span.start, len(text.series))
        distinct, places = np.unique(codes, return_inverse=True)
        symbols = np.stack(np.unravel_index(distinct, (ring.size,) * model.width), axis=1)
        known = (symbols != unknown).all(axis=1)
        states = labels[symbols[known]]
        energy, surprisal = np.full(len(distinct), np.nan), np.append(alone, 0)[symbols[:, -1]]
        if (energies := model.energies(states)) is not None:
            energy[known] = energies
        surprisal[known] = model.surprisals(states, progress) + within[symbols[known, -1]]
        sentences = np.searchsorted(sentence_ends, np.arange(span.start, span.stop), "right")
        for total, each in zip(sums, (energy, surprisal), strict=True):
            total += np.bincount(sentences, each[places], len(sentence_ends))
    return Scores(*sums)
