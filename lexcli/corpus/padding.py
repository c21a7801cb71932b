"""Padding and end tokens in messages: noticing them, and removing those that the user names."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from lexcli.core.arrays import Booleans
from lexcli.core.errors import InputError
from lexcli.core.progress import notes
from lexcli.core.wording import mention
from lexcli.corpus.series import Codes, Corpus, count_codes
from lexcli.corpus.settings import KEEP_ALL, MessageSettings

_LEAST_MESSAGES = 3
_LEAST_SHARE = 0.01
_CHANCE = 0.02
_HABIT = 0.25
_PADDING_NAMES = {"-1", "-100", "<pad>", "<PAD>", "[PAD]", "PAD"}


@dataclass(frozen=True)
class Fillers:
    """The tokens that seem to pad or to end a corpus's messages."""

    padding: str | None = None
    end: str | None = None

    def option(self, already: str | None = None) -> str:
        """The setting that removes them, along with the tokens that it names `already`."""
        tokens = dict.fromkeys(filter(None, (self.end, self.padding, already)))
        return mention("padding", ",".join(tokens))

    def __str__(self) -> str:
        roles = (("pad the messages", self.padding), ("end every message", self.end))
        return ", and ".join(
            f"token {token[:40]!r} seems to {role}" for role, token in roles if token is not None
        )


def clean_messages(corpus: Corpus, settings: MessageSettings, ask: bool = True) -> Corpus:
    """Remove the end token and the padding that are named. Where others seem to be, stop and ask.

    Every message stays, in order, though it may be left empty.
    """
    cut = _cut_at(corpus, settings.end_token)
    cleaned = _remove_padding(cut, settings.padding)
    if corpus.tokens and not cleaned.tokens:
        named = mention("padding" if cut.tokens else "end_token")
        raise InputError(f"nothing is left of {corpus.name}'s messages: check {named}")
    if not ask or KEEP_ALL in (settings.end_token, settings.padding):
        return cleaned
    if cut is corpus and (end := _early_end(corpus)) is not None:
        token = corpus.alphabet[end]
        if cleaned is corpus or (cleaned.series == end).any():
            raise InputError(
                f"{corpus.name}: the messages have one length and all end with {token[:40]!r}, "
                "which also comes earlier, so what follows it may be no part of them. Cut them "
                f"there with {mention('end_token', token)}, or keep every token with "
                f"{mention('end_token', KEEP_ALL)}"
            )
    fillers = find_fillers(cleaned)
    if fillers.padding is not None and cleaned is corpus and _surely_pads(corpus, fillers.padding):
        raise InputError(
            f"{corpus.name}: {fillers}. Padding would pass for words: remove it with "
            f"{fillers.option()}, or keep it with {mention('padding', KEEP_ALL)}"
        )
    if fillers != Fillers():
        notes.warning(
            f"{corpus.name}: {fillers}. If it is no word, use {fillers.option(settings.padding)}."
        )
    return cleaned


def _surely_pads(corpus: Corpus, token: str) -> bool:
    """Recurrent agents often settle on a symbol and say it to the end, so runs are not enough.

    It takes two more signs of three: a name that padding usually has (a word, zero or less, or the
    highest number), a place in most messages, and other messages that end with no repeat.
    """
    series, code, lengths = corpus.series, corpus.alphabet.index(token), corpus.lengths()
    lasts = np.flatnonzero(series == corpus.end)[lengths > 1] - 1
    padded = (series[lasts] == code) | (series[lasts - lengths[lengths > 1] + 1] == code)
    numbers = [name for name in corpus.alphabet if name.isdecimal()]
    usual = token not in numbers or token in ("0", max(numbers, key=lambda name: (len(name), name)))
    repeats = series[lasts[~padded]] == series[lasts[~padded] - 1]
    return sum((usual, bool(padded.mean() > 0.5), bool(repeats.sum() <= _HABIT * len(repeats)))) > 1


def _early_end(corpus: Corpus) -> int | None:
    """The token that closes messages of one length, if some of them have it earlier too."""
    series = corpus.series
    width = int((series == corpus.end).argmax()) + 1
    if width < 3 or len(series) % width or len(series) == width:
        return None
    rows = series.reshape(-1, width)
    last = rows[0, -2]
    if (rows[:, -2:] != rows[0, -2:]).any() or corpus.tokens != rows[:, :-1].size:
        return None
    # Messages that never vary, or that would all be cut to nothing, show no end token.
    if (rows == rows[0]).all() or (rows[:, 0] == last).all():
        return None
    return int(last) if (rows[:, :-2] == last).any() else None


def _cut_at(corpus: Corpus, token: str | None) -> Corpus:
    if token is None or token == KEEP_ALL:
        return corpus
    if token not in corpus.alphabet:
        notes.warning(f"{corpus.name} has no token {token[:40]!r} to end its messages at.")
        return corpus
    is_end = corpus.series == corpus.end
    marks = np.flatnonzero(is_end | (corpus.series == corpus.alphabet.index(token)))
    # From an end token, everything goes as far as the next mark, which is another or a true end.
    spoken = np.repeat(
        np.append(True, is_end[marks]), np.diff(marks, prepend=0, append=len(is_end))
    )
    closing = is_end[marks]
    if 2 * (uncut := np.count_nonzero(closing & np.append(True, closing[:-1]))) > closing.sum():
        notes.warning(
            f"{corpus.name}: {uncut / closing.sum():.0%} of the messages have no {token[:40]!r}, "
            f"so it may be an ordinary token. If so, leave out {mention('end_token')}."
        )
    return corpus.keep(spoken)


def find_fillers(corpus: Corpus) -> Fillers:
    """Look for padding on either side of the messages, and for a token that closes them all."""
    series, size = corpus.series, len(corpus.alphabet)
    padding = _trailing_padding(series, corpus.end, size)
    if padding is None:
        padding = _named_padding(corpus)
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
    if padded[best] < enough or 2 * padded[best] <= padded.sum():
        return None
    # Other tokens close a message at some rate, so one of many may always do it by chance.
    others = changes & (before != end) & (before != best)
    rate = (np.count_nonzero(others & (after == end)) + 1) / (np.count_nonzero(others) + 2)
    return best if np.count_nonzero(repeats) * rate ** int(padded[best]) < _CHANCE else None


def _named_padding(corpus: Corpus) -> int | None:
    """A token such as -1 or <pad> that is only ever last. With that name it needs no runs."""
    for code, name in enumerate(corpus.alphabet):
        if name in _PADDING_NAMES:
            after = corpus.series[1:][corpus.series[:-1] == code]
            if len(after) >= _LEAST_MESSAGES and (after == corpus.end).all():
                return code
    return None


def _closing_token(series: Codes, end: int) -> int | None:
    last = series[:-1][series[1:] == end]
    if len(last) < _LEAST_MESSAGES or last[0] == end or (last != last[0]).any():
        return None
    only_there = np.count_nonzero(series == last[0]) == len(last)
    return int(last[0]) if only_there and len(series) > 2 * len(last) else None


def padding_tokens(padding: str | None, known: Collection[str], corpus_name: str) -> list[str]:
    """The `known` tokens that the setting names."""
    if padding is None or padding == KEEP_ALL:
        return []
    names = [padding] if padding in known else padding.replace(",", " ").split()
    if absent := [name for name in names if name not in known]:
        notes.warning(f"{corpus_name} has no token {', '.join(absent)} to remove as padding.")
    return [name for name in names if name in known]


def _remove_padding(corpus: Corpus, padding: str | None) -> Corpus:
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
