"""Samples of equal size, since entropies and fronts depend on how much text there is."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lexcli.core.errors import SettingError
from lexcli.core.progress import notes
from lexcli.core.seeds import derive_seed
from lexcli.core.wording import mention
from lexcli.corpus.series import Corpus
from lexcli.corpus.settings import SMALLEST

_VERY_UNEQUAL = 2


def sample_size(sizes: Mapping[str, int], sample: int | str | None) -> int | None:
    """The symbols to draw from corpora of these sizes, by name, with a note if that is unfair."""
    smallest, largest = min(sizes, key=sizes.__getitem__), max(sizes, key=sizes.__getitem__)
    if sample is None:
        if sizes[largest] > _VERY_UNEQUAL * sizes[smallest]:
            notes.warning(
                f"{largest} has {sizes[largest]:,} symbols and {smallest} has {sizes[smallest]:,}, "
                f"and these measures depend on size. For a fair comparison, give "
                f"{mention('sample', SMALLEST)}."
            )
        return None
    if sample == SMALLEST:
        return sizes[smallest]
    if sizes[smallest] < int(sample):
        raise SettingError(
            "sample",
            f"is {sample:,}, but {smallest} has only {sizes[smallest]:,} symbols. "
            f"Give at most that, or {mention('sample', SMALLEST)}",
        )
    return int(sample)


def draw_generator(seed: int, draw: int) -> np.random.Generator:
    """It follows from nothing else, so a corpus gives the same sample in any company."""
    return np.random.default_rng(derive_seed(seed, "sample", draw))


class Sampler:
    """Draws whole sentences of a corpus without replacement, and keeps them in their order."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self._lengths = corpus, corpus.lengths()
        self._starts = np.cumsum(self._lengths + 1) - self._lengths - 1

    def draw(self, size: int, random: np.random.Generator, consecutive: bool = False) -> Corpus:
        """Sentences until the next would pass `size` symbols: any, or one run from any start."""
        lengths, corpus = self._lengths, self.corpus
        if lengths.sum() <= size:
            return replace(corpus, sample=size)
        fitting = np.flatnonzero(lengths <= size)
        if 2 * lengths[fitting].sum() < lengths.sum():
            raise SettingError(
                "sample",
                f"is {size:,}, but most of {corpus.name} is in longer sentences, which are drawn "
                "whole. Give a larger sample, or break its lines",
            )
        order = (
            np.roll(fitting, random.integers(len(fitting)))
            if consecutive
            else random.permutation(fitting)
        )
        chosen = np.sort(order[: np.searchsorted(np.cumsum(lengths[order]), size, "right")])
        spans, starts = lengths[chosen] + 1, self._starts[chosen]
        placed = np.cumsum(spans) - spans
        places = np.repeat(starts - placed, spans) + np.arange(spans.sum())
        opens = np.diff(np.searchsorted(corpus.file_starts, starts, "right"), prepend=0) > 0
        if consecutive:  # A run past the last sentence goes on at the first, as another file.
            opens[1:] |= np.diff(chosen) > 1
        return replace(corpus.take(places, placed[opens]), sample=size)
