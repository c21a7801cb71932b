"""The settings of `lexicon`: what it reads, and what a fit of FiLex holds fixed."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, choice, integer, parameters, real
from lexcli.corpus.settings import CORPUS_FORMATS, SYMBOLS, ReadingSettings, name
from lexcli.models.filex.settings import FilexSettings
from lexcli.tables.settings import TableSettings

SIZE_LIMIT = 200_000
DEFAULT_DRAWS = 30
UNITS = ("words", "messages")

_FILEX = parameters(FilexSettings)


@dataclass(frozen=True)
class CorpusOrTableSettings(TableSettings, ReadingSettings):
    symbols: str | None = choice(
        None, "What to count. By default words, or tokens for sequences.", *SYMBOLS
    )
    input_format: str | None = choice(
        None,
        "The format of a corpus, or counts for a table of word counts. "
        "By default the extension tells.",
        *CORPUS_FORMATS,
        "counts",
    )
    word_column: str | None = name(
        "The column with the word: its number from 1 or, in a table of counts, its name."
    )
    count_column: str | None = name("In a table of counts, their column: its name or its number.")
    draws: int | None = integer(
        None,
        f"How many samples to draw and average over. By default {DEFAULT_DRAWS}.",
        least=5,
        most=10**4,
    )


@dataclass(frozen=True)
class LawSettings(Settings):
    unit: str | None = choice(
        None,
        "What the laws count. By default whole messages in sequences, and otherwise words.",
        *UNITS,
    )


@dataclass(frozen=True)
class HeldSettings(Settings):
    size: int | None = integer(
        None,
        "Words that the speakers could have used, for a fit. By default the number they did use.",
        least=2,
        most=SIZE_LIMIT,
        symbol="S",
    )
    alpha: float = real(
        _FILEX["alpha"].default,
        "FiLex's total starting weight, held during a fit.",
        least=1e-12,
        most=1e12,
        symbol="α",
    )
    iterations: int = integer(
        _FILEX["iterations"].default,
        "FiLex's rounds of drawing, held during a fit.",
        least=1,
        most=10**6,
        symbol="N",
    )
    simulations: int | None = integer(
        None,
        "Lexicons to simulate at each β that a fit tries. By default 399, or 99 above S = 1000.",
        least=39,
        most=10**5,
    )
