import csv
from bisect import bisect
from collections import Counter

import numpy as np
import pytest

import lexcli
from tests.analyses.memory.sources import coin, corpus, hierarchy, sticky
from tests.measures import twins


def measure(source, **settings):
    return lexcli.memory(source, **{"seed": 1, "shuffles": 9, "max_history": 2} | settings)


def column(result, name):
    return np.array(result.distances.columns[name])


def plain_information(stretches, distance):
    pairs = [pair for each in stretches for pair in zip(each, each[distance:], strict=False)]
    return len(pairs), twins.information(*zip(*pairs, strict=True))


@pytest.mark.parametrize("size", [2, 5, 40, 400])
def test_the_counts_equal_a_twin_and_never_cross_files(size):
    random = np.random.default_rng(size)
    files = [sticky(random, length, size, 0.6).tolist() for length in (3000, 2, 11, 1500)]
    for row in measure(corpus(*files), max_distance=13).rows:
        expected = plain_information(files, row["distance"])
        assert (row["pairs"], row["information"]) == pytest.approx(expected, abs=1e-10)


def test_within_keeps_pairs_inside_messages():
    random = np.random.default_rng(0)
    messages = [sticky(random, 9, 3, 0.6)[:n].tolist() for n in random.integers(9, size=600)]
    rows = measure(messages, within=True).rows
    assert rows.columns["distance"] == list(range(1, 8))
    for row in rows:
        expected = plain_information(messages, row["distance"])
        assert (row["pairs"], row["information"]) == pytest.approx(expected, abs=1e-10)
    assert rows[0]["information_chain"] == pytest.approx(rows[0]["information"])


def test_the_english_treebank(shared):
    path = shared / "data/ud-en-pud"
    result = measure(path, shuffles=30)
    at = np.array([1, 2, 3, 5, 8, 16]) - 1
    counted, chain = [0.678, 0.156, 0.042, 0.017, 0.012, 0.011], [0.678, 0.102, 0.016, 0.001, 0, 0]
    assert column(result, "information")[at] == pytest.approx(counted, abs=0.0005)
    assert column(result, "information_chain")[at] == pytest.approx(chain, abs=0.0005)
    assert column(result, "information_chance")[20:].mean() == pytest.approx(0.0088, abs=0.0003)
    summary, grammar = result.summary[0], lexcli.grammar(path).summary[0]
    assert summary["decay"] == "undecided" and "under a decade" in summary["verdict"]
    assert summary["held_out_bits_pairs"] == pytest.approx(grammar["held_out_bits"], abs=0.005)


def test_a_markov_chain_matches_its_closed_form():
    result = measure(corpus(sticky(np.random.default_rng(0), 300_000, 2, 0.9)))
    same = (1 + 0.9 ** np.arange(1, 101)) / 2
    exact = 1 + same * np.log2(same) + (1 - same) * np.log2(1 - same)
    assert column(result, "information") == pytest.approx(exact, abs=0.006)
    assert column(result, "information_chain") == pytest.approx(exact, abs=0.004)
    summary = result.summary[0]
    assert summary["decay"] == "exponential" and not summary["outlasts_chain"]
    assert summary["exponential_length"] == pytest.approx(-0.5 / np.log(0.9), rel=0.1)
    assert summary["entropy_rate_bound"] == pytest.approx(1 - exact[0], abs=0.015)


@pytest.mark.parametrize("stays", [[0.5], [0.9], [0.98], [0.5, 0.85, 0.96, 0.99]])
def test_a_markov_chain_is_never_called_a_power_law(stays):
    """The last is a product of chains with many time scales, whose decay does look like one."""
    for seed in range(4):
        random = np.random.default_rng(seed)
        symbols = sum(2**bit * sticky(random, 50_000, 2, stay) for bit, stay in enumerate(stays))
        summary = measure(corpus(symbols)).summary[0]
        assert summary["decay"] != "power" and not summary["outlasts_chain"]


def test_the_chain_within_messages_allows_for_the_symbols_that_end_them():
    """Runs of 0 are long, and a message often ends after a 1."""
    edges = np.cumsum([[0.9, 0.05, 0.03], [0.05, 0.6, 0.05], [0.1, 0.1, 0.75], [0.2, 0.5, 0.3]], 1)
    limits, symbol, messages = edges.tolist(), 3, [[]]
    for draw in np.random.default_rng(0).random(100_000).tolist():
        symbol = bisect(limits[symbol], draw)
        messages.append([]) if symbol == 3 else messages[-1].append(symbol)
    result = measure(messages, within=True, max_distance=5, padding="none")
    assert column(result, "information_chain") == pytest.approx(
        column(result, "information"), abs=0.006
    )


def test_the_chain_of_a_sparse_table_is_that_of_a_dense_one(monkeypatch):
    source = corpus(sticky(np.random.default_rng(0), 2000, 5, 0.9))
    dense = column(measure(source), "information_chain")
    monkeypatch.setattr("lexcli.analyses.memory.decay._SPARSE", 2)
    assert column(measure(source), "information_chain") == pytest.approx(dense, abs=1e-10)


@pytest.mark.parametrize(
    "make",
    [
        lambda random: corpus(coin(random, 5000)),
        lambda random: corpus(np.minimum(random.zipf(1.5, 5000), 50) - 1),
        lambda random: random.integers(5, size=(1000, 4)),
        lambda random: corpus(coin(random, 2500), 1 + coin(random, 2500)),
    ],
    ids=["coin", "zipf", "messages of one length", "mixed files"],
)
def test_independent_symbols_show_no_reach(make):
    summaries = [
        measure(make(np.random.default_rng(seed)), seed=seed).summary[0] for seed in range(5)
    ]
    assert Counter((each["reach"], each["decay"]) for each in summaries) == {(0, "none"): 5}


def test_the_band_holds_most_of_an_independent_text():
    result = measure(corpus(np.random.default_rng(0).integers(9, size=5000)), shuffles=99)
    low, value, high = (
        column(result, name)
        for name in ("information_chance_low", "information", "information_chance_high")
    )
    assert 88 <= ((low <= value) & (value <= high)).sum() < 100


def test_a_hierarchical_source_shows_its_long_tail():
    result = measure(corpus(hierarchy(np.random.default_rng(0), 11)), max_distance=300)
    summary = result.summary[0]
    assert (summary["reach"], summary["decay"], summary["outlasts_chain"]) == (300, "power", True)
    # Each doubling of distance adds two flips between leaves; information goes as a square.
    assert summary["power_exponent"] == pytest.approx(-4 * np.log2(0.9), abs=0.08)
    assert "critical" not in summary["verdict"]
    assert len(result.rows) == 112


def test_a_period_is_put_down_to_the_length_of_the_messages():
    messages = np.random.default_rng(0).integers(3, size=(500, 3)) + np.array([0, 3, 6])
    summary = measure(messages).summary[0]
    assert summary["decay"] == "undecided" and "within=True" in summary["verdict"]


def test_the_result_follows_the_seed_and_not_the_jobs():
    source = corpus(coin(np.random.default_rng(0), 500))
    first, second, other = (measure(source, seed=s, jobs=j) for s, j in [(1, 1), (1, 2), (2, 1)])
    assert (
        first.rows == second.rows
        and (column(first, "information_chance") != column(other, "information_chance")).any()
    )
    assert first.summary[0]["entropy_rate_bound"] is None


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"within": True}, "no two symbols that form a pair"),
        ({"states": True}, "too short to hold any of it out"),
        ({"significance": 0.01}, "add states=True"),
        ({"max_history": 32}, "can be at most 25"),
    ],
)
def test_what_cannot_be_done_is_refused(settings, problem):
    with pytest.raises(lexcli.InputError, match=problem):
        measure([[1], [2], [3], [4]], **settings)


def test_the_command_compares_corpora(cli, tmp_path):
    for name, size in (("a.tok", 2), ("b.tok", 3)):
        symbols = sticky(np.random.default_rng(0), 3000, size, 0.7)
        (tmp_path / name).write_text(" ".join(map(str, symbols)))
    given = ["memory", "a.tok", "b.tok", "--label", "two", "--label", "three", "--shuffles", 9]
    rows = csv.DictReader(cli(*given, "--states", "--summary").stdout.splitlines())
    assert [(row["corpus"], row["states"]) for row in rows] == [("two", "2"), ("three", "3")]
    shown = cli(*given, "--generate", 2, "--format", "table", "--figure", "f.svg").stdout
    assert "ε-machine of three" in shown and "Sentences" in shown
