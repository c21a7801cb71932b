"""Refuse raw text that is plainly something else, since reading it would give quiet nonsense."""

import re
from collections import Counter
from itertools import filterfalse, islice
from operator import itemgetter

import regex

from lexcli.core.wording import mention
from lexcli.corpus.blocks import Block
from lexcli.corpus.settings import SPELLED

_SAMPLE_CHARACTERS = 50_000
_HEAD = itemgetter(slice(300))  # As much of a piece as is matched.
_LEAST_WORDS_FOR_A_SHARE = 40
_ENGLISH_SHARE = 0.08

# Common in any English, and no great part of another language (unlike "a", "in", "is" or "no").
_ENGLISH = re.compile(
    "the|and|of|to|that|it|with|this|you|he|she|they|we|his|her|their|our|your|its|not|but|from|by|"
    "at|have|has|had|are|were|be|been|would|could|should|can|what|which|who|when|there|if|or|about|"
    "all|one|out|up|into|than|then|them|him|my|some|very|just|how|these|those|will"
)
_FOREIGN = re.compile(
    "el|la|los|las|que|una?|es|en|del?|les?|et|est|une|il|di|che|der|das|und|ist|nicht|eine?|het|"
    r"een|ja|ei|och|og|nie|se|um|uma|.*[^a-z].*"
)

# Scripts that put no spaces between words, each with the longest that its words are on average.
_UNSPACED = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"), 3),
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"), 10),
    (regex.compile(r"\p{L}"), 40),
)


def find_doubt(block: Block, symbols: str) -> str | None:
    """Why a text should not be read as raw text for these symbols, with what to do instead."""
    sample = block.text[:_SAMPLE_CHARACTERS]
    if other := other_format(sample):
        kind, input_format, proviso = other
        use = proviso.format(mention("input_format", input_format))
        doubt = f"looks like {kind}, not raw text. Use {use}"
    elif symbols != "letters" and _lacks_spaces(sample):
        doubt = (
            "has no spaces between its words. Segment it first, or use "
            f"{mention('symbols', 'letters')} or {mention('input_format', 'characters')}"
        )
    elif symbols not in SPELLED and not _is_english(sample):
        doubt = (
            "does not look like English, the only language that lexcli tags. Use "
            f"{mention('symbols', 'words')} or {mention('symbols', 'letters')} for any language, "
            f"{mention('input_format', 'tokens')} for a message on each line, or a treebank"
        )
    else:
        return None
    return f"{block.file} {doubt}. To read it as it is, give {mention('input_format', 'text')}"


def other_format(sample: str) -> tuple[str, str, str] | None:
    """What a text looks like if not prose, the format for that, and advice with {} for it."""
    runs = sample.split()
    lines = [line.strip() for line in sample.split("\n") if line.strip() and line[0] != "#"]
    if _mostly(r"\d[\d.-]*(\t[^\t]*){9}", lines) or sample.startswith("# global.columns"):
        return "CoNLL-U", "conllu", "{}"
    if _mostly(r'\[\s*(-?\d[\d.,\s-]*\]?,?|".*|\[.*)', lines):
        return "JSON", "jsonl", "{}"
    if _mostly(r"\d{12,}", lines):
        return "strings of digits", "characters", "{} if each digit is a symbol"
    if _mostly(r"\W*+\d[\d\W]*(e[-+]\d+)?", runs, 0.8):
        return "numbers", "tokens", "{} if each line is a message"
    if _mostly(r"\(+[^\s()]*|[^\s()]*\)+", runs) or re.match(r"\s*\(\s*\([A-Z]+\s+\(", sample):
        return "trees", "trees", "{}"
    if _mostly(r".+/[^/\d][^/]*", [run for run in runs if run.strip("[]=")]):
        return "tagged text", "tagged", "{}"
    if _mostly(r"[^_]+_([A-Z$]{1,5}|\W+)", runs):
        return "tagged text", "tagged", "word/TAG in place of word_TAG, and {}"
    if _mostly(r'\{\s*".*', lines):
        return "JSON objects", "jsonl", '{} if each has a "message", or a file with only their text'
    if _has_columns(lines):
        return (
            "columns",
            "columns",
            f"{{}} for a word on each line, {mention('input_format', 'tokens')} for a message on "
            f"each, or (to measure a lexicon) {mention('input_format', 'counts')} for word counts",
        )
    return None


def _lacks_spaces(sample: str) -> bool:
    if sample.isascii() and len(sample) < 20 * len(sample.split()):
        return False
    runs = sample[: _SAMPLE_CHARACTERS // 10].split()
    for script, longest in _UNSPACED:
        lengths = [length for run in runs if (length := len(script.findall(run)))]
        if 3 * sum(lengths) > sum(map(len, runs)) and sum(lengths) > longest * len(lengths):
            return True
    return False


def _mostly(pattern: str, pieces: list[str], share: float = 0.6) -> bool:
    """It stops at the miss that settles it, as a folder may have thousands of files."""
    misses = filterfalse(re.compile(pattern).fullmatch, map(_HEAD, pieces))
    allowed = len(pieces) - int(share * len(pieces)) - 1
    return allowed >= 0 and next(islice(misses, allowed, None), None) is None


def _has_columns(lines: list[str]) -> bool:
    if len(lines) < 3:
        return False
    for delimiter in (r"\t", r',(?=[\w"])', r';(?=[\w"])'):
        widths = Counter(len(re.findall(delimiter, line)) for line in lines)
        if any(width and count > 0.8 * len(lines) for width, count in widths.items()):
            return True
    # A word with its count, or with a tag and perhaps more.
    return _mostly(r"\S+ +\d+|\d+ +\S+|\S*[^\sA-Z]\S* +([A-Z$]{2,5}|\W)( +\S+){0,2}", lines, 0.7)


def _is_english(sample: str) -> bool:
    words = Counter(re.findall(r"[^\W\d_]+", sample.lower()))
    english, foreign = (
        sum(count for word, count in words.items() if pattern.fullmatch(word))
        for pattern in (_ENGLISH, _FOREIGN)
    )
    if words.total() < _LEAST_WORDS_FOR_A_SHARE:
        return foreign <= english or 5 * foreign < words.total()
    return english >= _ENGLISH_SHARE * words.total()
