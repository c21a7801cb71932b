"""Refuse raw text that is plainly something else, since reading it would give quiet nonsense."""

import re
from collections import Counter

from lexcli.core.errors import InputError
from lexcli.corpus.blocks import Block

_SAMPLE_CHARACTERS = 50_000
_LONGEST_MATCH = 300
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


def check_running_text(block: Block) -> None:
    sample = block.text[:_SAMPLE_CHARACTERS]
    runs = sample.split()
    lines = [line.strip() for line in sample.split("\n") if line.strip() and line[0] != "#"]
    if _mostly(r"\d[\d.-]*(\t[^\t]*){9}", lines):
        kind, remedy = "CoNLL-U", "--input-format conllu"
    elif _mostly(r'\[\s*(-?\d[\d.,\s-]*\]?|".*)', lines):
        kind, remedy = "JSON Lines", "--input-format jsonl"
    elif _mostly(r"\W*+\d[\d\W]*(e[-+]\d+)?", runs, 0.8):
        kind, remedy = "numbers", "--input-format tokens if each line is a message"
    elif _mostly(r".+/[^/\d][^/]*", runs):
        kind, remedy = "tagged text", "--input-format tagged"
    elif _mostly(r"[^_]+_([A-Z$]{1,5}|\W+)", runs):
        kind, remedy = "tagged text", "word/TAG in place of word_TAG, and --input-format tagged"
    elif _mostly(r'\{\s*".*', lines):
        kind, remedy = "JSON objects", "a file with only their text"
    elif _has_columns(lines):
        kind, remedy = (
            "columns",
            "a file with only the text, or --input-format: conllu for a treebank, tokens for a "
            "message on each line, or (in lexcli lexicon) counts for a table of word counts",
        )
    else:
        return
    raise InputError(f"{block.file} looks like {kind}, not raw text. Use {remedy}")


def _mostly(pattern: str, pieces: list[str], share: float = 0.6) -> bool:
    matches = re.compile(pattern).fullmatch
    return sum(bool(matches(piece[:_LONGEST_MATCH])) for piece in pieces) > share * len(pieces)


def _has_columns(lines: list[str]) -> bool:
    if len(lines) < 3:
        return False
    for delimiter in (r"\t", r',(?=[\w"])', r';(?=[\w"])'):
        widths = Counter(len(re.findall(delimiter, line)) for line in lines)
        if any(width and count > 0.8 * len(lines) for width, count in widths.items()):
            return True
    # A word with its count, or with a tag and perhaps more.
    return _mostly(r"\S+ +\d+|\d+ +\S+|\S*[^\sA-Z]\S* +([A-Z$]{2,5}|\W)( +\S+){0,2}", lines, 0.7)


def check_english(block: Block) -> None:
    words = Counter(re.findall(r"[^\W\d_]+", block.text[:_SAMPLE_CHARACTERS].lower()))
    english, foreign = (
        sum(count for word, count in words.items() if pattern.fullmatch(word))
        for pattern in (_ENGLISH, _FOREIGN)
    )
    if words.total() < _LEAST_WORDS_FOR_A_SHARE:
        plausible = foreign <= english or 5 * foreign < words.total()
    else:
        plausible = english >= _ENGLISH_SHARE * words.total()
    if not plausible:
        raise InputError(
            f"{block.file} does not look like English, the only language that lexcli tags. "
            "Use --symbols words or --symbols letters for any language, --input-format tokens "
            "for a message on each line, or a CoNLL-U treebank"
        )
