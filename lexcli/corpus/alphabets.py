"""Put a corpus on the alphabet that an analysis needs."""

from collections.abc import Iterable, Sequence

import numpy as np

from lexcli.corpus.series import Corpus, unused_name
from lexcli.corpus.settings import DEFAULT_VOCABULARY, SPELLED
from lexcli.corpus.tagsets import TAGSETS

REST = "<other>"


def _natural_order(symbol: str) -> tuple[bool, int, str]:
    """Numbers by value, then the other symbols by spelling."""
    return not symbol.isdecimal(), len(symbol) if symbol.isdecimal() else 0, symbol


def _with_end(symbols: Iterable[str]) -> list[str]:
    listed = list(symbols)
    return [*listed, unused_name(listed, ".", "<end>")]


def _translate(
    corpus: Corpus, alphabet: Sequence[str], names: Iterable[str | None], rest: int | None = None
) -> Corpus:
    """Give each symbol its name in an alphabet that closes with the end symbol.

    Names that the alphabet lacks go to the symbol before the end, which is the catch-all if any.
    """
    index: dict[str | None, int] = {name: code for code, name in enumerate(alphabet[:-1])}
    codes = [index.get(name, len(alphabet) - 2) for name in names]
    codes[corpus.end] = len(alphabet) - 1
    return corpus.recode(alphabet, codes, rest)


def settle(corpus: Corpus) -> Corpus:
    """Move a corpus as read onto an alphabet that does not depend on the order of its text."""
    if corpus.rest is not None:
        return corpus
    if tagset := TAGSETS.get(corpus.symbols):
        return _translate(corpus, _with_end(tagset.classes), map(tagset.class_of, corpus.alphabet))
    counts = corpus.counts()
    counts[corpus.end] = 0
    present = [corpus.alphabet[code] for code in np.flatnonzero(counts).tolist()]
    present.sort(key=None if corpus.symbols in ("words", "lemmas") else _natural_order)
    return _translate(corpus, _with_end(present), corpus.alphabet)


def lump(corpus: Corpus, vocabulary: int | None) -> Corpus:
    """The corpus on an alphabet small enough for a grammar, as the setting `vocabulary` says."""
    if vocabulary is None and (corpus.symbols not in SPELLED or corpus.rest is not None):
        return corpus
    vocabulary = vocabulary or DEFAULT_VOCABULARY
    if corpus.symbols in ("words", "lemmas") or np.count_nonzero(corpus.counts()) - 1 > vocabulary:
        return keep_frequent(corpus, vocabulary)
    return corpus


def keep_frequent(corpus: Corpus, vocabulary: int) -> Corpus:
    """Keep the most frequent symbols, commonest first, and lump any others into one."""
    ranked = np.argsort(-corpus.counts(), kind="stable")
    ranked = ranked[(ranked != corpus.end) & (ranked != corpus.rest)]
    kept = [corpus.alphabet[code] for code in ranked[:vocabulary]]
    if len(kept) == len(corpus.alphabet) - 1:
        return _translate(corpus, _with_end(kept), corpus.alphabet)
    alphabet = _with_end([*kept, unused_name(kept, REST)])
    return _translate(corpus, alphabet, corpus.alphabet, rest=len(kept))
