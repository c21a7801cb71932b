"""Reconstruct an ε-machine, after CSSR (Shalizi and Klinkner, 2004).

The histories that predict something new become the *nodes* of an automaton, which is always at the
longest node that the text so far ends in. Nodes merge into states as far as their groups and
deterministic transitions allow. Held-out text chooses among the machines of each history length.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.analyses.memory.histories import Level, interpolate
from lexcli.analyses.memory.machine import Machine
from lexcli.analyses.memory.splitting import group_histories
from lexcli.analyses.memory.stream import Stream
from lexcli.core.arrays import Booleans, Integers
from lexcli.core.kernels import kernel
from lexcli.core.progress import Progress, notes
from lexcli.measures.distinct import number_rows

_MOST_TRANSITIONS = 5 * 10**6
_TIE_BITS = 10  # Over the whole held-out text: a likelihood ratio of about 1,000.

Node = tuple[int, int]
"""A history's length, and its number in base `size`."""


@dataclass(frozen=True, eq=False)
class _Candidate:
    history: int
    nodes: Sequence[Node]
    node_moves: Integers
    states: Integers
    """Of each node."""
    moves: Integers
    counts: Integers
    """By state and symbol, over the whole text."""
    bits: float


def reconstruct(
    stream: Stream, levels: Sequence[Level], significance: float, progress: Progress
) -> Machine:
    """The machine with the fewest states among those that predict held-out text best."""
    tie, kept = _TIE_BITS / levels[0].test.counts.sum(), list[_Candidate]()
    for candidate in _candidates(stream, levels, significance, progress):
        best = min(each.bits for each in [*kept, candidate])
        kept = [each for each in [*kept, candidate] if each.bits <= best + tie]
    chosen = min(kept, key=lambda each: np.count_nonzero(each.counts.any(axis=1)))
    visits = _run(stream, chosen.node_moves).sum(axis=(0, 2))
    histories: list[list[list[int]]] = [[] for _ in chosen.moves]
    for node in np.argsort(-visits, kind="stable").tolist():
        length, number = chosen.nodes[node]
        if visits[node] or not histories[chosen.states[node]]:
            digits = [number // stream.size**place % stream.size for place in range(length)]
            histories[chosen.states[node]].append(digits[::-1])
    bits = chosen.bits + stream.naming_bits
    return Machine.of(stream, chosen.moves, chosen.counts, histories, chosen.history, bits)


def _candidates(
    stream: Stream, levels: Sequence[Level], significance: float, progress: Progress
) -> Iterator[_Candidate]:
    size, groups, found = stream.size, [np.zeros(1, np.int64)], {(0, 0)}
    yield _candidate(stream, 0, [(0, 0)], np.zeros((1, size), np.int64), groups[0])
    for level, (grouped, new) in zip(
        levels[1:], group_histories(levels, significance, progress), strict=True
    ):
        groups.append(grouped)
        if len(new) == 0:
            continue
        # To know a history, the automaton must have known each of its beginnings.
        for number in level.histories.windows[new].tolist():
            found.update((level.length - cut, number // size**cut) for cut in range(level.length))
        if len(found) * size > _MOST_TRANSITIONS:
            notes.warning(
                f"Histories of {level.length} symbols make a machine too large to build, so only "
                "shorter ones were tried."
            )
            return
        nodes = sorted(found)
        lengths, numbers = np.array(nodes).T
        labels = np.concatenate(
            [
                _groups_of(numbers[lengths == each.length], each, groups)
                for each in levels[: len(groups)]
            ]
        )
        moves = _longest_suffixes(nodes, size)
        for variant in (_fold(lengths, labels)[moves], moves):
            progress(level.length, len(levels))
            if stream.within:
                variant[:, stream.end] = variant[0, stream.end]
            yield _candidate(stream, level.length, nodes, variant, labels)


def _groups_of(numbers: Integers, level: Level, groups: Sequence[Integers]) -> Integers:
    """A beginning that training never saw as a history gets a group of its own kind, −1."""
    known = level.histories.windows
    places = np.minimum(np.searchsorted(known, numbers), len(known) - 1)
    return np.where(known[places] == numbers, groups[level.length][places], -1)


def _longest_suffixes(nodes: Sequence[Node], size: int) -> Integers:
    """The node that follows each node and symbol, by Aho and Corasick's construction."""
    index = {node: place for place, node in enumerate(nodes)}
    children: list[list[tuple[int, int]]] = [[] for _ in nodes]
    for place, (length, number) in enumerate(nodes[1:], 1):
        children[index[length - 1, number // size]].append((number % size, place))
    moves, suffixes = np.zeros((len(nodes), size), np.int64), [0] * len(nodes)
    for place in range(len(nodes)):
        moves[place] = moves[suffixes[place]]
        for symbol, child in children[place]:
            suffixes[child], moves[place, symbol] = moves[place, symbol], child
    return moves


def _fold(lengths: Integers, groups: Integers) -> Integers:
    """Let the shortest node of its group stand for each of the longest nodes.

    The automaton then does not forget what a history told once it has grown too long, so it can
    hold a process that is no Markov chain of any order.
    """
    _, shortest, group_of = np.unique(groups, return_index=True, return_inverse=True)
    return np.where(lengths == lengths[-1], shortest[group_of], np.arange(len(lengths)))


def _candidate(
    stream: Stream, history: int, nodes: Sequence[Node], node_moves: Integers, groups: Integers
) -> _Candidate:
    _, states = np.unique(groups, return_inverse=True)
    # A symbol that a group never emits cannot tell its nodes apart.
    emitted = np.zeros((len(nodes), stream.size), np.bool_)
    sources, symbols = np.nonzero(_run(stream, node_moves)[0])
    emitted[states[sources], symbols] = True
    # A node's moves are compared by a 64-bit hash: their sum with a random weight for each symbol.
    weights = emitted[states] * np.random.default_rng(0).integers(2**63, size=stream.size)
    before = -1
    while states.max() > before:  # Moore's refinement: split until each state's nodes move alike.
        before, hashes = states.max(), np.einsum("ns,ns->n", states[node_moves], weights)
        states, examples = number_rows(np.column_stack([states, hashes]))
    moves = states[node_moves[examples]]
    training, test = _run(stream, moves, states[0])
    tested, overall = test > 0, training.sum(axis=0) + 0.5
    seen = training.sum(axis=1, keepdims=True), (training > 0).sum(axis=1, keepdims=True)
    tables = np.broadcast_arrays(training, *seen, overall / overall.sum(), test)
    bits, _ = interpolate(*(table[tested] for table in tables))
    counts = training + test
    counts[~_recurrent(moves, counts)] = 0
    return _Candidate(history, nodes, node_moves, states, moves, counts, bits)


def _recurrent(moves: Integers, counts: Integers) -> Booleans:
    """The states of the busiest strongly connected part, and of any other that is never left."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    sources, symbols = np.nonzero(counts)
    targets = moves[sources, symbols]
    graph = coo_array((np.ones(len(sources)), (sources, targets)), (len(moves), len(moves)))
    _, parts = connected_components(graph, connection="strong")
    left = parts[sources[parts[sources] != parts[targets]]]
    visits = np.bincount(parts, counts.sum(axis=1))
    return np.asarray((parts == visits.argmax()) | ~np.isin(parts, left))


def _run(stream: Stream, moves: Integers, blank: int = 0) -> Integers:
    """How often each state emits each symbol, in training and held out.

    A file starts as if a sentence had just ended, from the `blank` state of no history.
    """
    counts = np.zeros((2, *moves.shape), np.int64)
    _follow(stream.series, stream.held_out, stream.files, moves, moves[blank, stream.end], counts)
    return counts


@kernel
def _follow(
    series: NDArray[Any],
    held: Booleans,
    files: Integers,
    moves: Integers,
    start: int,
    counts: Integers,
) -> None:
    for file in range(len(files) - 1):
        state = np.uint64(start)
        for i in range(np.uint64(files[file]), np.uint64(files[file + 1])):
            counts[np.uint64(held[i]), state, series[i]] += 1
            state = np.uint64(moves[state, series[i]])
