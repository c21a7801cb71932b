"""NLTK's sentences and tokens, asking NLTK only about what it has not answered already."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from nltk.tokenize import NLTKWordTokenizer, PunktTokenizer

from lexcli.core.wording import mention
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
_STOP_BETWEEN_WORDS = re.compile(r"[.?!](?<=[a-z].) (?=[A-Za-z])")
_STOP_WITHIN = re.compile(r"[.?!].")
_SEPARATOR = f" x {END} x "


class _Punkt(PunktTokenizer):  # type: ignore[misc]
    """Punkt, spared the usual case: a stop after a word that it knows no exception for."""

    def __init__(self) -> None:
        super().__init__("english")
        known = self._params
        self._exceptions = known.abbrev_types | {first for first, _ in known.collocations}
        self.text_contains_sentbreak = lru_cache(1 << 16)(super().text_contains_sentbreak)

    def split(self, text: str) -> list[str]:
        """The sentences of a text with single spaces."""
        pieces, start = [], 0
        for stop in _STOP_BETWEEN_WORDS.finditer(text):
            word = text[text.rfind(" ", 0, stop.start()) + 1 : stop.start()]
            if len(word) > 1 and word.isalpha() and word.lower() not in self._exceptions:
                pieces.append(text[start : stop.end() - 1])
                start = stop.end()
        pieces.append(text[start:])
        sentences: list[str] = []
        for piece in filter(None, pieces):
            sentences += self.tokenize(piece) if _STOP_WITHIN.search(piece) else [piece]
        return sentences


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
        text = " ".join([*unfinished.split(), *runs])
        sentences, cut = _punkt().split(text), len(text)
        for sentence in sentences[:-3:-1]:  # What comes next can change the last two, as in "?!".
            cut = text.rindex(sentence, 0, cut)
        sentences, unfinished = sentences[:-2], text[cut:]
        if len(unfinished) > SENTENCE_LIMIT:
            raise block.error(
                0,
                f"a sentence is over the limit of {SENTENCE_LIMIT:,} characters. Text with no "
                f"full stops can be read with {mention('symbols', 'words')}",
            )
        yield block, sentences
    if block is not None and unfinished:
        yield block, _punkt().split(unfinished)


def split_entries(sentences: Iterable[str]) -> list[str]:
    """Cut sentences into entries that can be tokenized one by one. END closes each last one.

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


def tokenize(entries: Iterable[str]) -> dict[str, list[str]]:
    """The tokens of each entry. One that also opens with END is a whole sentence."""
    tokens: dict[str, list[str]] = {}
    unusual = []
    for entry in entries:
        text, closing = entry.strip(END), entry.endswith(END)
        if entry.startswith(END):
            tokens[entry] = _tokenizer.tokenize(text)
        elif (dressed := _DRESSED_WORD.fullmatch(text)) and not _CONTRACTION.search(
            dressed[2] + " "
        ):
            # Most entries are a word amid punctuation, and which word it is makes no difference.
            before, word, after = dressed.groups()
            pattern = _tokenize_in_sentence(before + _STAND_IN + after, closing)
            tokens[entry] = [token.replace(_STAND_IN, word) for token in pattern]
        elif closing:
            tokens[entry] = _tokenize_in_sentence(text, closing)
        else:
            unusual.append(entry)
    # A call costs far more than a word does, so the rest go through as one sentence.
    joined = " ".join(_tokenizer.tokenize(_SEPARATOR.join(["", *unusual, ""])))
    parts = f" {joined} ".split(_SEPARATOR)[1:-1]
    return tokens | dict(zip(unusual, map(str.split, parts), strict=True))


@lru_cache(1 << 12)
def _tokenize_in_sentence(text: str, closing: bool) -> list[str]:
    if closing:
        return list(_tokenizer.tokenize(f"x {text}")[1:])
    return list(_tokenizer.tokenize(f"x {text} x")[1:-1])
