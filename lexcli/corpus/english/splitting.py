"""NLTK's sentences and tokens, asking NLTK only about what it has not answered already."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from nltk.tokenize import NLTKWordTokenizer, PunktTokenizer

from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import END
from lexcli.corpus.english.models import load_model

SENTENCE_LIMIT = 1_000_000
RUN_LIMIT = 10_000

_tokenizer = NLTKWordTokenizer()
_STAND_IN = "word"
_CONTRACTION = re.compile(
    "|".join(rule.pattern.removeprefix("(?i)") for rule in _tokenizer.CONTRACTIONS2), re.IGNORECASE
)
_DRESSED_WORD = re.compile(r"([\"(\[]*)([^\W_]+(?:-[^\W_]+)*)((?:'s)?\W*)")
_WORD_THEN_STOP = re.compile(r"([A-Za-z]{2,})[.?!](?: \S|\")")


class _Punkt(PunktTokenizer):  # type: ignore[misc]
    """Punkt, spared the usual case: a stop after a word that it knows no exception for."""

    def __init__(self) -> None:
        super().__init__("english")
        known = self._params
        self._exceptions = known.abbrev_types | {first for first, _ in known.collocations}
        self._decide = lru_cache(1 << 16)(super().text_contains_sentbreak)

    def text_contains_sentbreak(self, text: str) -> bool:
        usual = _WORD_THEN_STOP.match(text)
        if usual and usual[1].lower() not in self._exceptions and " ." not in text:
            return True
        return bool(self._decide(text))


@cache
def _punkt() -> _Punkt:
    return load_model(_Punkt)


def split_sentences(blocks: Iterable[Block]) -> Iterator[tuple[Block, list[str]]]:
    """The sentences that each block completes, with single spaces."""
    unfinished, block = "", None
    for block in blocks:
        runs = block.text.split()
        if max(map(len, runs), default=0) > RUN_LIMIT:
            raise block.error(
                block.text.count("\n", 0, block.text.index(max(runs, key=len))),
                f"a word is over the limit of {RUN_LIMIT:,} characters. Remove it",
            )
        sentences = _punkt().tokenize(" ".join([*unfinished.split(), *runs]))
        unfinished = sentences.pop() if sentences else ""
        if len(unfinished) > SENTENCE_LIMIT:
            raise block.error(
                0,
                f"a sentence is over the limit of {SENTENCE_LIMIT:,} characters. Text with no "
                "full stops can be read with --input-format tokens --symbols words",
            )
        yield block, sentences
    if block is not None and unfinished:
        yield block, [unfinished]


def split_entries(sentences: Iterable[str]) -> list[str]:
    """Cut sentences into entries that `tokenize` can take one by one. END closes each last one.

    NLTK's rules look across a space only near a sentence's first and last characters.
    """
    entries: list[str] = []
    for sentence in sentences:
        runs = (sentence + END).split()
        if sentence.startswith(("''", '""')) or not runs[-1].strip(END + "\"')]}>"):
            entries.append(END + sentence + END)
        else:
            entries += runs
    return entries


def tokenize(entry: str) -> list[str]:
    """The tokens of an entry. One that also opens with END is a whole sentence."""
    text, closing = entry.strip(END), entry.endswith(END)
    if entry.startswith(END):
        return list(_tokenizer.tokenize(text))
    # Most entries are a word amid punctuation, and which word it is makes no difference.
    dressed = _DRESSED_WORD.fullmatch(text)
    if dressed is None or _CONTRACTION.search(dressed[2] + " "):
        return _tokenize_within_sentence(text, closing)
    before, word, after = dressed.groups()
    pattern = _tokenize_within_sentence(before + _STAND_IN + after, closing)
    return [token.replace(_STAND_IN, word) for token in pattern]


@lru_cache(1 << 12)
def _tokenize_within_sentence(text: str, closing: bool) -> list[str]:
    if closing:
        return list(_tokenizer.tokenize(f"x {text}")[1:])
    return list(_tokenizer.tokenize(f"x {text} x")[1:-1])
