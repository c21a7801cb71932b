"""How a corpus is read."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, choice, integer, text

ALPHABET_LIMIT = 2000
DEFAULT_VOCABULARY = 300
CORPUS_FORMATS = ("text", "tagged", "conllu", "jsonl", "tokens")
SYMBOLS = ("penn", "upos", "tags", "letters", "words", "tokens")
NO_PADDING = "none"


@dataclass(frozen=True)
class ReadingSettings(Settings):
    """What every command that reads corpora can be told."""

    symbols: str | None = choice(
        None,
        "What to count: Penn classes, universal tags, the file's own tags, letters, words or "
        "tokens. By default penn for raw and tagged text, upos for CoNLL-U, tokens for sequences.",
        *SYMBOLS,
    )
    input_format: str | None = choice(
        None,
        "Raw text, word/TAG text, CoNLL-U, JSON Lines, or a line of tokens per message. "
        "By default the extension tells.",
        *CORPUS_FORMATS,
    )
    encoding: str | None = text(None, "Text encoding, such as utf-8. By default it is detected.")
    include: str | None = text(None, "In a folder, read only the files that match, as in '*.txt'.")
    padding: str | None = text(
        None,
        "Padding or end token to remove from the ends of messages (several with commas), "
        "or none to keep every token.",
    )


@dataclass(frozen=True)
class CorpusSettings(ReadingSettings):
    """Reading onto an alphabet small enough for a grammar."""

    vocabulary: int = integer(
        DEFAULT_VOCABULARY,
        "How many of the most frequent words (or letters) to keep; the rest become one symbol.",
        least=1,
        most=ALPHABET_LIMIT,
    )
