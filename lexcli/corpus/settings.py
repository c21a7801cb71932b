"""How a corpus is read."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from lexcli.core.settings import Number, Parameter, Settings, Value, choice, integer, text
from lexcli.tables.settings import EncodingSettings

ALPHABET_LIMIT = 2000
DEFAULT_VOCABULARY = 300
CORPUS_FORMATS = ("text", "tagged", "conllu", "columns", "trees", "jsonl", "tokens", "characters")
SYMBOLS = ("penn", "upos", "tags", "relations", "letters", "words", "lemmas", "tokens")
SPELLED = ("words", "lemmas", "letters")
"""The symbols that come from a word's spelling, of which there can be any number."""
KEEP_ALL = "none"
SMALLEST = "smallest"
RECORDED = ("vocabulary", "case", "end_token", "padding", "sample")
"""The settings of reading that a summary records."""

_SIZE = Number(default=None, help="", least=2, most=1e15, whole=True)


@dataclass(frozen=True, kw_only=True)
class _SampleSize(Parameter):
    @property
    def allowed(self) -> str:
        return f"{_SIZE.allowed}, or {SMALLEST}"

    def _convert(self, given: Any) -> Value:
        return SMALLEST if given == SMALLEST else _SIZE._convert(given)


@dataclass(frozen=True, kw_only=True)
class _Name(Parameter):
    """A token or a column, which in Python is as often a number as text."""

    def _convert(self, given: Any) -> Value:
        if getattr(given, "ndim", None) == 0:  # One cell of a tensor.
            given = given.item()
        if isinstance(given, Integral) and not isinstance(given, bool):
            return str(given)
        return super()._convert(given) or None


def name(help: str) -> Any:
    """Declare an optional setting that names a token or a column."""
    return field(default=None, metadata={"parameter": _Name(default=None, help=help)})


_SAMPLE = _SampleSize(
    default=None,
    help="Draw whole sentences, up to this many symbols, from each corpus: a number, or smallest "
    "for the size of the smallest. It makes corpora of unequal size comparable.",
)


@dataclass(frozen=True)
class MessageSettings(Settings):
    """Which tokens of a message are no part of what it says."""

    end_token: str | None = name(
        "Cut each message at the first of this token, as EGG's need with 0; or none to keep "
        "every token."
    )
    padding: str | None = name(
        "Padding to remove from the ends of messages (several with commas), or none to keep "
        "every token."
    )


@dataclass(frozen=True)
class _FormatSettings(Settings):
    symbols: str | None = choice(
        None,
        "What to count: Penn classes, universal tags, the file's own tags, dependency relations, "
        "letters, words, lemmas or tokens. By default penn for raw and tagged text, upos for "
        "CoNLL-U, tokens for sequences.",
        *SYMBOLS,
    )
    input_format: str | None = choice(
        None,
        "Raw text, word/TAG text, CoNLL-U, a word on each line, Penn brackets, JSON, a line of "
        "tokens per message, or a line of characters. By default the extension tells.",
        *CORPUS_FORMATS,
    )
    case: str | None = choice(
        None,
        "What becomes of capitals in words, lemmas and letters: lower case (the default), Turkish "
        "lower case (where I is ı), or kept as written.",
        "lower",
        "turkish",
        "keep",
    )
    include: str | None = text(None, "In a folder, read only the files that match, as in '*.txt'.")
    word_column: str | None = name("In columns, the one with the word. By default 1.")
    tag_column: int | None = integer(
        None,
        "In columns, the one with the tag. By default the one after the word.",
        least=1,
        most=999,
    )


@dataclass(frozen=True)
class ReadingSettings(MessageSettings, EncodingSettings, _FormatSettings):
    """What every command that reads corpora can be told."""

    sample: int | str | None = field(default=None, metadata={"parameter": _SAMPLE})


@dataclass(frozen=True)
class CorpusSettings(ReadingSettings):
    """Reading onto an alphabet small enough for a grammar."""

    vocabulary: int | None = integer(
        None,
        "How many of the most frequent symbols to keep; the rest become one. By default "
        f"{DEFAULT_VOCABULARY} words, lemmas or letters, and every tag or token.",
        least=1,
        most=ALPHABET_LIMIT,
    )
