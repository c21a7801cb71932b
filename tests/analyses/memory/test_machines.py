import re
from collections import Counter

import numpy as np
import pytest

import lexcli
from lexcli.analyses.memory.histories import count_levels
from lexcli.analyses.memory.stream import Stream
from lexcli.core.progress import unwatched
from tests.analyses.memory.sources import coin, corpus, even, golden_mean


def machine_of(source, **settings):
    return lexcli.memory(source, states=True, **settings).analyses[0].machine


@pytest.mark.parametrize(
    ("process", "states", "rate", "complexity"),
    [(coin, 1, 1, 0), (golden_mean, 2, 2 / 3, 0.9183), (even, 2, 2 / 3, 0.9183)],
)
def test_known_processes_give_their_machines(process, states, rate, complexity):
    sources = (corpus(process(np.random.default_rng(seed), 100_000)) for seed in range(20))
    right = [machine for machine in map(machine_of, sources) if len(machine.names) == states]
    assert len(right) >= 19
    for machine in right:
        assert machine.entropy_rate == pytest.approx(rate, abs=0.01)
        assert machine.statistical_complexity == pytest.approx(complexity, abs=0.01)


def test_the_even_machine_beats_every_chain_and_speaks_in_pairs():
    source = corpus(*np.split(even(np.random.default_rng(0), 100_000), 20))
    result = lexcli.memory(source, states=True, shuffles=5, seed=1)
    transitions = {
        (r["state"], r["symbol"], r["next_state"]): r["probability"] for r in result.rows
    }
    expected = {("0", "0", "0"): 0.5, ("0", "1", "0 1"): 0.5, ("0 1", "1", "0"): 1}
    assert transitions == pytest.approx(expected, abs=0.01)
    row = result.summary[0]
    assert row["held_out_bits_machine"] < row["entropy_rate_bound"] < row["held_out_bits_pairs"]
    texts = [text.replace(" ", "") for text in result.generate(50).columns["text"]]
    assert all(re.fullmatch(r"1*(0|11)*1?", text) and len(text) == 100 for text in texts)
    assert "".join(texts).count("1") / 5000 == pytest.approx(2 / 3, abs=0.03)


def test_a_dependence_that_skips_symbols_is_found():
    """Two random bits and then their exclusive or: no pair holds any information."""
    bits = coin(np.random.default_rng(0), (30_000, 2))
    messages = np.column_stack([bits, bits[:, 0] ^ bits[:, 1]])
    result = lexcli.memory(messages, within=True, generate=200, shuffles=5, seed=1)
    row = result.summary[0]
    assert (row["reach"], row["states"]) == (0, 6)
    assert row["entropy_rate"] == pytest.approx(2 / 4, abs=0.001)
    assert set(result.rows.columns["text"]) == {"0 0 0", "0 1 1", "1 0 1", "1 1 0"}


def test_each_state_is_a_distribution_over_moves_to_states():
    rows = lexcli.memory(states=True, max_history=2).rows
    totals = Counter()
    for row in rows:
        totals[row["state"]] += row["probability"]
    assert list(totals.values()) == pytest.approx([1] * len(totals))
    assert set(rows.columns["next_state"]) == set(totals) and len(totals) > 34


@pytest.mark.parametrize(("size", "within"), [(2, False), (2, True), (200, False)])
def test_windows_equal_a_twin(size, within, corpus_of):
    random = np.random.default_rng(0)
    sentences = [(size - 1) * coin(random, n) for n in random.integers(6, size=100)]
    stream = Stream.of(corpus_of(sentences, size), within)
    *_, level = count_levels(stream, 3, unwatched)
    expected, history = [Counter(), Counter()], [size] * 3
    for symbol, held in zip(stream.series.tolist(), stream.held_out.tolist(), strict=True):
        expected[held][np.ravel_multi_index([*history, symbol], [size + 1] * 4)] += 1
        history = [size] * 3 if within and symbol == size else [*history[1:], symbol]
    for tally, counted in zip((level.training, level.test), expected, strict=True):
        assert dict(zip(tally.windows, tally.counts, strict=True)) == counted
