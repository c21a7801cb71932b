"""Padding and end tokens in messages: noticing them, and removing those that the user names."""

import shlex
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Booleans
from lexcli.core.progress import notes
from lexcli.corpus.series import Codes, Corpus, count_codes
from lexcli.corpus.settings import NO_PADDING

_LEAST_MESSAGES = 3
_LEAST_SHARE = 0.01


@dataclass(frozen=True)
class Fillers:
    """The tokens that seem to pad or to end a corpus's messages."""

    padding: str | None = None
    end: str | None = None

    def option(self, already: str | None = None) -> str:
        """The option that removes them, along with the tokens that it names `already`."""
        tokens = dict.fromkeys(filter(None, (self.end, self.padding, already)))
        return f"--padding {shlex.quote(','.join(tokens))}"

    def __str__(self) -> str:
        roles = (("pad the messages", self.padding), ("end every message", self.end))
        return ", and ".join(
            f"token {token[:40]!r} seems to {role}" for role, token in roles if token is not None
        )


def find_fillers(corpus: Corpus) -> Fillers:
    """Look for padding on either side of the messages, and for a token that closes them all."""
    series, size = corpus.series, len(corpus.alphabet)
    padding = _trailing_padding(series, corpus.end, size)
    if padding is None:
        padding = _trailing_padding(np.roll(series[::-1], -1), corpus.end, size)
    end = None
    if padding is not None and (series[np.roll(series, -1) == corpus.end] == padding).all():
        end = padding  # One token often does both jobs.
    closing = _closing_token(series if padding is None else series[series != padding], corpus.end)
    found = (padding, end if closing is None else closing)
    return Fillers(*(None if code is None else corpus.alphabet[code] for code in found))


def _trailing_padding(series: Codes, end: int, size: int) -> int | None:
    """A token that follows others and repeats, and after which nothing else is ever said."""
    before, after = series[:-1], series[1:]
    changes = before != after
    repeats = count_codes(before[~changes], size)
    resumed = count_codes(before[changes & (after != end)], size)
    padded = count_codes(after[changes & (before != end)], size) * (repeats > 0) * (resumed == 0)
    padded[end] = 0
    best = int(padded.argmax())
    enough = max(_LEAST_MESSAGES, _LEAST_SHARE * np.count_nonzero(series == end))
    # Where many tokens behave so, the language just repeats its last word.
    return best if padded[best] >= enough and 2 * padded[best] > padded.sum() else None


def _closing_token(series: Codes, end: int) -> int | None:
    last = series[:-1][series[1:] == end]
    if len(last) < _LEAST_MESSAGES or last[0] == end or (last != last[0]).any():
        return None
    only_there = np.count_nonzero(series == last[0]) == len(last)
    return int(last[0]) if only_there and len(series) > 2 * len(last) else None


def padding_tokens(padding: str | None, known: Collection[str], corpus_name: str) -> list[str]:
    """The `known` tokens that the setting names."""
    if padding is None or padding == NO_PADDING:
        return []
    names = [padding] if padding in known else padding.replace(",", " ").split()
    if absent := [name for name in names if name not in known]:
        notes.warning(f"{corpus_name} has no token {', '.join(absent)} to remove as padding.")
    return [name for name in names if name in known]


def remove_padding(corpus: Corpus, padding: str | None) -> Corpus:
    """Drop the named tokens from the ends of messages. A message of nothing else stays, empty."""
    if not (names := padding_tokens(padding, corpus.alphabet, corpus.name)):
        return corpus
    is_named = np.array([symbol in names for symbol in corpus.alphabet])
    named, ends = is_named[corpus.series], corpus.series == corpus.end
    trailing = _closing_runs(named, ends)
    leading = _closing_runs(named[::-1], ends[::-1])[::-1]
    if (named == (trailing | leading)).all():
        return corpus.keep(~named)
    notes.warning(
        f"{corpus.name}: {padding} also occurs within messages, so it may be a real token. "
        "Only the runs at the ends of messages were removed."
    )
    return corpus.keep(~trailing)


def _closing_runs(named: Booleans, ends: Booleans) -> Booleans:
    """Mark the runs of named tokens that reach the end of a message, or of the series."""
    last_of_run = named & ~np.append(named[1:], False)
    first_of_run = named & ~np.append(False, named[:-1])
    lengths = np.flatnonzero(last_of_run) - np.flatnonzero(first_of_run) + 1
    closing = np.zeros_like(named)
    closing[named] = np.repeat(np.append(ends[1:], True)[last_of_run], lengths)
    return closing
