"""The settings of `meaning`: how a language is read, and how it is measured."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, choice, integer, text
from lexcli.corpus.settings import MessageSettings
from lexcli.tables.settings import TableSettings

DEFAULT_BINS = 4
EXACT_ROWS = 100_000
EXACT_LISTED_ROWS = 3000
NO_COUNTS, EVERY_COLUMN = "none", "all"


@dataclass(frozen=True)
class LanguageSettings(TableSettings, MessageSettings):
    message_column: str | None = text(
        None,
        "The column of messages, or with commas a column for each position. By default message.",
    )
    attributes: str | None = text(
        None,
        "The columns or items that are attributes, with commas between, or all. By default all "
        "that the column meaning holds.",
    )
    count_column: str | None = text(
        None, "A column that says how often each row occurred, or none to count each once."
    )
    symbols: str | None = choice(
        None,
        "How to cut messages that are text: at spaces (the default) or into characters.",
        "tokens",
        "characters",
    )
    meaning_type: str | None = choice(
        None,
        "How to take the attributes; binned makes categories of real ones. By default whole "
        "numbers and text are categorical, and fractions are real.",
        "categorical",
        "one-hot",
        "real",
        "binned",
    )
    bins: int | None = integer(
        None,
        f"Quantile bins for each real attribute. By default {DEFAULT_BINS}.",
        least=2,
        most=1000,
    )


@dataclass(frozen=True)
class MeaningSettings(Settings):
    shuffles: int = integer(
        199,
        "Times to deal the messages to the meanings at random, for chance levels and p-values. "
        "0 skips them.",
        least=0,
        most=10**5,
    )
    exact_rows: int | None = integer(
        None,
        "The most distinct rows for which topsim takes every pair; above that it samples pairs. "
        f"By default {EXACT_ROWS:,}, or {EXACT_LISTED_ROWS:,} for real meanings.",
        least=100,
        most=10**7,
    )
