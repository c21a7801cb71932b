"""An ε-machine: states, and for each symbol that a state emits, its probability and next state."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from lexcli.analyses.memory.stream import Stream
from lexcli.core.arrays import Floats, Integers
from lexcli.core.progress import Progress
from lexcli.corpus.series import unused_name
from lexcli.measures.entropy import entropy
from lexcli.tables.table import Table

ANY_HISTORY = "*"
STREAM_LENGTH = 100
LONGEST_SENTENCE = 10_000
_HISTORIES_NAMED = 3


@dataclass(frozen=True, eq=False, repr=False)
class Machine:
    """States are in order of use. Each transition has an entry in the four arrays."""

    names: Sequence[str]
    histories: Sequence[Sequence[str]]
    """Each state's commonest, with the oldest symbol first."""
    alphabet: Sequence[str]
    end: int
    sources: Integers
    symbols: Integers
    targets: Integers
    counts: Integers
    history: int
    held_out_bits: float

    @classmethod
    def of(
        cls,
        stream: Stream,
        moves: Integers,
        counts: Integers,
        histories: Sequence[Sequence[Sequence[int]]],
        history: int,
        held_out_bits: float,
    ) -> Self:
        """Keep the states that have counts, and the transitions among them."""
        while (stranded := (counts > 0) & (counts.sum(axis=1) == 0)[moves]).any():
            counts = np.where(stranded, 0, counts)
        alphabet, visits = stream.corpus.alphabet, counts.sum(axis=1)
        kept = np.argsort(-visits, kind="stable")[: np.count_nonzero(visits)]
        numbers = np.zeros(len(moves), np.int64)
        numbers[kept] = np.arange(len(kept))
        spelled = [
            [
                " ".join(alphabet[symbol] for symbol in each) if each else ANY_HISTORY
                for each in histories[state][:_HISTORIES_NAMED]
            ]
            for state in kept.tolist()
        ]
        names: dict[str, None] = {}
        for commonest, *_ in spelled:
            names[unused_name(names, commonest)] = None
        sources, symbols = np.nonzero(counts[kept])
        cells = kept[sources], symbols
        transitions = sources, symbols, numbers[moves[cells]], counts[cells]
        return cls([*names], spelled, alphabet, stream.end, *transitions, history, held_out_bits)

    def __repr__(self) -> str:
        return f"<ε-machine of {len(self.names):,} states>"

    @cached_property
    def visits(self) -> Floats:
        return np.bincount(self.sources, self.counts).astype(float)

    @cached_property
    def probabilities(self) -> Floats:
        return self.counts / self.visits[self.sources]

    @property
    def statistical_complexity(self) -> float:
        return entropy(self.visits)

    @property
    def entropy_rate(self) -> float:
        return float(np.average(0 - np.log2(self.probabilities), weights=self.counts))

    def likeliest(self, state: int, count: int) -> Integers:
        """A state's commonest transitions."""
        own = np.flatnonzero(self.sources == state)
        return own[np.argsort(-self.counts[own], kind="stable")[:count]]

    def transitions(self) -> Table:
        sources = self.sources.tolist()
        return Table(
            {
                "state": [self.names[state] for state in sources],
                "symbol": [self.alphabet[symbol] for symbol in self.symbols.tolist()],
                "probability": self.probabilities.tolist(),
                "next_state": [self.names[state] for state in self.targets.tolist()],
                "count": self.counts.tolist(),
                "state_probability": (self.visits / self.visits.sum())[self.sources].tolist(),
                "histories": [list(self.histories[state]) for state in sources],
            }
        )

    def speak(self, count: int, seed: int, progress: Progress) -> list[list[str]]:
        """Sentences or, from a machine that never ends one, stretches of a fixed length."""
        random, closing = np.random.default_rng(seed), self.symbols == self.end
        openings = self.counts * closing if closing.any() else self.counts
        states = random.choice(self.targets, count, p=openings / openings.sum())
        through, visits = np.cumsum(self.counts), self.visits.astype(np.int64)
        before, speakers = np.cumsum(visits) - visits, np.arange(count)
        sentences: list[list[str]] = [[] for _ in range(count)]
        for _ in range(LONGEST_SENTENCE if closing.any() else STREAM_LENGTH):
            taken = np.searchsorted(
                through, before[states] + random.integers(visits[states]), "right"
            )
            speakers, taken = speakers[~closing[taken]], taken[~closing[taken]]
            if len(speakers) == 0:
                break
            for speaker, symbol in zip(
                speakers.tolist(), self.symbols[taken].tolist(), strict=True
            ):
                sentences[speaker].append(self.alphabet[symbol])
            states = self.targets[taken]
            progress(count - len(speakers), count)
        return sentences
