"""What each sentence of another text costs under a grammar, in bits."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lexcli.analyses.grammar.maxent.counts import Text, bits_within_classes
from lexcli.analyses.grammar.rare_words import lumped_counts, naming_bits
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.corpus.alphabets import codes_in
from lexcli.corpus.series import Codes, Corpus

if TYPE_CHECKING:
    from lexcli.analyses.grammar.fitted import Grammar


def score(grammar: "Grammar", text: Corpus, progress: Progress) -> tuple[dict[str, Any], ...]:
    """The columns of the sentences, and the cells of the summary."""
    corpus, size, sizes = grammar.corpus, len(grammar.labels), text.lengths() + 1
    lacked = size if corpus.rest is None else corpus.rest
    series = codes_in(corpus.alphabet, corpus.end, text, lacked).astype(np.uint16)[text.series]
    ends = sizes.cumsum()
    energy, surprisal = _sum_windows(grammar, series, ends, progress)

    lacking = np.flatnonzero(series == lacked)
    owners = np.searchsorted(ends, lacking, "right")
    counts = corpus.counts() if corpus.rest is None else lumped_counts(corpus)
    counts[corpus.whole.end] = 0  # Its name may be a token of the text.
    names = naming_bits(corpus.whole.alphabet, counts, text.alphabet)
    naming = np.bincount(owners, names[text.series[lacking]], len(sizes))
    energy += grammar.model.width * naming  # A word stands in that many windows.
    surprisal += naming
    with np.errstate(invalid="ignore"):
        unknown = np.bincount(owners, minlength=len(sizes)) / (sizes - 1)
    columns = {
        "sentence": list(range(1, len(sizes) + 1)),
        "length": (sizes - 1).tolist(),
        "energy": _cells(energy),
        "mean_energy": _cells(energy / sizes),
        "bits_per_symbol": _cells(surprisal / sizes),
        "unknown": _cells(unknown),
        "scored": [text.name] * len(sizes),
    }
    bits, share = float(surprisal.sum() / sizes.sum()), len(lacking) / text.tokens
    return columns, {"scored": text.name, "scored_bits": bits, "scored_unknown": share}


def _sum_windows(grammar: "Grammar", series: Codes, ends: Integers, progress: Progress) -> Floats:
    """Each sentence's energy and surprisal. The text is a ring, so that the first follows an end.

    A window with a symbol past the grammar's alphabet has no energy. Its last symbol then costs
    what it does with no context or, if it is that symbol, nothing yet.
    """
    model, labels, seen = grammar.model, grammar.labels, grammar.hierarchy.windows
    within = bits_within_classes(seen, labels)
    alone = np.append(bits_within_classes(seen, np.zeros_like(labels)), 0)
    lead = series.take(range(1 - model.width, 0), mode="wrap")
    ring = Text(np.append(lead, series), len(alone), 0, np.zeros(1, int))
    sums = np.zeros((2, len(ends)))
    for span, codes, _ in ring.windows(model.width):
        progress(span.start, len(series))
        distinct, places = np.unique(codes, return_inverse=True)
        symbols = np.stack(np.unravel_index(distinct, (ring.size,) * model.width), axis=1)
        known = (symbols < len(labels)).all(axis=1)
        states = labels[symbols[known]]
        energy, surprisal = np.full(len(distinct), np.nan), alone[symbols[:, -1]]
        if (energies := model.energies(states)) is not None:
            energy[known] = energies
        surprisal[known] = model.surprisals(states, progress) + within[symbols[known, -1]]
        sentences = np.searchsorted(ends, np.arange(span.start, span.stop), "right")
        for total, each in zip(sums, (energy, surprisal), strict=True):
            total += np.bincount(sentences, each[places], len(ends))
    return sums


def _cells(values: Floats) -> list[float | None]:
    return [None if value != value else value for value in values.tolist()]
