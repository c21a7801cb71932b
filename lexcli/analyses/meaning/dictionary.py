"""What each symbol means: the value of an attribute that it best predicts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.meaning.language import Language
from lexcli.core.arrays import Floats
from lexcli.measures.disentanglement import Features
from lexcli.tables.table import Table

_LEAST_EVIDENCE = 1e-9


def dictionary_of(language: Language) -> Table:
    """A row for each symbol at each position, and anywhere, with the best evidence first."""
    size, width = len(language.alphabet), language.messages.shape[1]
    placed, bagged = Features.positions(language.messages), Features.bags(language.messages)
    # A cue is a symbol and a place. The place past the last stands for anywhere.
    cues, rows = placed.features * size + placed.values, placed.rows
    if width > 1:
        cues, rows = np.append(cues, width * size + bagged.features), np.append(rows, bagged.rows)
    cues, cue_of = np.unique(cues, return_inverse=True)
    counts = np.bincount(cue_of, language.counts[rows])

    best = np.zeros((5, len(cues)))  # Evidence, attribute, value, rows with both, rows with value.
    for attribute, values in enumerate(language.values.T):
        totals = np.bincount(values, language.counts)
        cells, cell_of = np.unique(cue_of * len(totals) + values[rows], return_inverse=True)
        both = np.bincount(cell_of, language.counts[rows])
        cue, value = np.divmod(cells, len(totals))
        evidence = _evidence(both, counts[cue], totals[value], language.size)
        leaders = np.lexsort((-evidence, cue))[np.diff(cue, prepend=-1) != 0]
        found = np.array([evidence, np.full(len(cue), attribute), value, both, totals[value]])
        best = np.where(evidence[leaders] > best[0] + _LEAST_EVIDENCE, found[:, leaders], best)

    order = np.argsort(-best[0].round(9), kind="stable")
    (evidence, attributes, values, both, totals), counts = best[:, order], counts[order]
    places, symbols = np.divmod(cues[order], size)
    meant = list(zip(attributes.astype(int).tolist(), values.astype(int).tolist(), strict=True))

    def where_known(cells: list[Any]) -> list[Any]:
        return [cell if known else None for cell, known in zip(cells, evidence > 0, strict=True)]

    return Table(
        {
            "symbol": [language.alphabet[symbol] for symbol in symbols.tolist()],
            "position": [place + 1 if place < width else None for place in places.tolist()],
            "attribute": where_known([language.attributes.names[a] for a, _ in meant]),
            "value": where_known([language.attributes.value_names[a][v] for a, v in meant]),
            "precision": where_known((both / counts).tolist()),
            "recall": where_known((both / np.maximum(totals, 1)).tolist()),
            "count": counts.astype(int).tolist(),
            "evidence": evidence.tolist(),
        }
    )


def _evidence(both: NDArray[Any], cue: NDArray[Any], value: NDArray[Any], total: int) -> Floats:
    """The log₂ likelihood ratio of a 2 × 2 table against independence; 0 unless they attract."""

    def xlogx(*counts: Any) -> Any:
        return sum(count * np.log2(np.maximum(count, 1)) for count in counts)

    cells = xlogx(both, cue - both, value - both, total - cue - value + both)
    margins = xlogx(cue, total - cue, value, total - value)
    return np.where(both * total > cue * value, cells - margins + xlogx(total), 0.0)
