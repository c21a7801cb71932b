"""Put a corpus on the alphabet that an analysis needs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexcli.core.arrays import Integers
from lexcli.corpus.series import Corpus, unused_name
from lexcli.corpus.settings import DEFAULT_VOCABULARY, SPELLED
from lexcli.corpus.tagsets import TAGSETS

REST = "<other>"


def _natural_order(symbol: str) -> tuple[bool, int, str]:
    """Numbers by value, then the other symbols by spelling."""
    return not symbol.isdecimal(), len(symbol) if symbol.isdecimal() else 0, symbol


def codes_in(alphabet: Sequence[str], end: int, text: Corpus, lacked: int) -> Integers:
    """The code in another alphabet of each symbol of a text, or `lacked` where it has none."""
    known = {symbol: code for code, symbol in enumerate(alphabet) if code != end}
    codes = np.array([known.get(symbol, lacked) for symbol in text.alphabet])
    codes[text.end] = end
    return codes


def restrict(corpus: Corpus, kept: Sequence[str], lumping: bool = False) -> Corpus:
    """The corpus on these symbols, then one for the rest if `lumping`, and last the end.

    Symbols that are not kept become the one before the end.
    """
    alphabet = [*kept, unused_name(kept, REST)] if lumping else [*kept]
    end = len(alphabet)
    alphabet.append(unused_name(alphabet, ".", "<end>"))
    codes = codes_in(alphabet, end, corpus, end - 1)
    return corpus.recode(alphabet, codes, end - 1 if lumping else None)


def settle(corpus: Corpus) -> Corpus:
    """Move a corpus as read onto an alphabet that does not depend on the order of its text."""
    if corpus.rest is not None:
        return corpus
    if tagset := TAGSETS.get(corpus.symbols):
        classes = tuple(tagset.class_of(tag) or "" for tag in corpus.alphabet)
        return restrict(replace(corpus, alphabet=classes), tagset.classes)
    counts = corpus.counts()
    counts[corpus.end] = 0
    present = [corpus.alphabet[code] for code in np.flatnonzero(counts).tolist()]
    present.sort(key=None if corpus.symbols in ("words", "lemmas") else _natural_order)
    return restrict(corpus, present)


def lump(corpus: Corpus, vocabulary: int | None) -> Corpus:
    """The corpus on its commonest symbols and one for the rest, as `vocabulary` says."""
    if vocabulary is None and (corpus.symbols not in SPELLED or corpus.rest is not None):
        return corpus
    corpus, vocabulary = corpus.whole, vocabulary or DEFAULT_VOCABULARY
    counts = corpus.counts()
    if corpus.symbols not in ("words", "lemmas") and np.count_nonzero(counts) - 1 <= vocabulary:
        return corpus
    ranked = np.argsort(-counts, kind="stable")
    ranked = ranked[ranked != corpus.end]
    kept = [corpus.alphabet[code] for code in ranked[:vocabulary]]
    return restrict(corpus, kept, lumping=len(kept) < len(corpus.alphabet) - 1)
