import itertools

import numpy as np
import pytest

import lexcli
from lexcli.analyses.meaning.language import Deal
from lexcli.analyses.meaning.topography import topsim_of_deals
from tests.measures import twins

OBJECTS = np.array(list(itertools.product(range(4), repeat=3)))
STRUCTURE = ("topsim", "posdis", "bosdis")


def measure(messages, meanings, **settings):
    settings = {"seed": 1, "jobs": 1, "end_token": "none"} | settings
    return lexcli.meaning(messages=messages, meanings=meanings, **settings)


def test_the_values_and_chance_levels_of_languages_trained_with_egg(shared):
    row = lexcli.meaning(shared / "data/lewis/fixed.jsonl", seed=1).rows[0]
    values = [row[name] for name in (*STRUCTURE, "message_entropy")]
    assert values == pytest.approx([0.221641, 0.040443, 0.152893, 6.583856], abs=1e-6)
    chances = [row[f"{name}_chance"] for name in STRUCTURE]
    assert chances == pytest.approx([0, 0.026, 0.049], abs=0.004)

    row = lexcli.meaning(shared / "data/lewis/variable.jsonl", end_token=0, shuffles=0).rows[0]
    assert row["mean_length"] * row["rows"] == pytest.approx(991)


@pytest.mark.parametrize("seed", range(3))
def test_a_row_equals_the_twins(seed):
    messages, meanings = twins.random_language(seed, longest=3, size=2)
    row = measure(messages, meanings, shuffles=0).rows[0]
    said, meant = [*map(tuple, messages)], [*map(tuple, meanings)]
    shared = twins.information(said, meant)
    expected = {name: getattr(twins, name)(messages, meanings) for name in STRUCTURE} | {
        "information": shared,
        "message_entropy": twins.bits(said),
        "meaning_entropy": twins.bits(meant),
        "ambiguity": twins.bits(meant) - shared,
        "synonymy": twins.bits(said) - shared,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-12)
    assert row["topsim_chance"] is row["posdis_p_value"] is row["above_chance"] is None


@pytest.mark.parametrize("rows", [60, 1300], ids=["rows are shuffled", "the table is drawn"])
def test_the_information_by_chance_is_that_of_plain_shuffles(rows):
    random = np.random.default_rng(0)
    said, meant = random.integers(8, size=rows), random.integers(5, size=rows)
    plain = [twins.information(random.permutation(said), meant) for _ in range(150)]
    row = measure(said, meant, shuffles=300).rows[0]
    assert row["information_chance"] == pytest.approx(np.mean(plain), rel=0.07)
    assert row["information_p_value"] > 0.05


def test_a_planted_code_scores_one_and_yields_its_dictionary():
    meanings = [dict(zip("abc", row, strict=True)) for row in OBJECTS.tolist()]
    messages = [[f"{name}{value}" for name, value in each.items()] for each in meanings]
    result = measure(messages, meanings)
    row = result.rows[0]
    assert [row[name] for name in STRUCTURE] == pytest.approx([1, 1, 1])
    assert row["above_chance"] == list(STRUCTURE) and row["topsim_p_value"] == 1 / 200
    assert row["ambiguity"] == row["synonymy"] == 0
    assert len(result.dictionary) == 24
    for entry in result.dictionary:
        assert entry["symbol"] == entry["attribute"] + entry["value"]
        assert entry["position"] in (None, "abc".index(entry["attribute"]) + 1)
        assert (entry["precision"], entry["recall"], entry["count"]) == (1, 1, 16)
        assert entry["evidence"] == pytest.approx(64 * twins.bits([0, 1, 1, 1]))


def test_a_symbol_seen_once_does_not_lead_and_a_constant_one_means_nothing():
    meanings = ["x"] * 20 + ["y"] * 20 + ["z"]
    messages = [["a", "k"]] * 18 + [["b", "k"]] * 22 + [["once", "k"]]
    entries = measure(messages, meanings, dictionary=True, shuffles=0).rows
    assert [entry["symbol"] for entry in entries[::2]] == ["b", "a", "once", "k"]
    assert (entries[0]["value"], entries[0]["precision"], entries[0]["recall"]) == ("y", 20 / 22, 1)
    assert entries[-1]["attribute"] is entries[-1]["precision"] is None


@pytest.mark.parametrize("repeats", [1, "zipf"])
def test_a_holistic_code_is_seldom_called_compositional(repeats):
    """At 5%, more than 4 of 25 has a chance of 0.7%. Shuffles of single rows fail with repeats."""
    objects = OBJECTS[:32]
    counts = 200 // np.arange(1, 33) if repeats == "zipf" else repeats
    called = 0
    for seed in range(25):
        messages = np.random.default_rng(seed).integers(5, size=(32, 3))
        repeated = (np.repeat(each, counts, axis=0) for each in (messages, objects))
        called += bool(measure(*repeated, shuffles=59, seed=seed).rows[0]["above_chance"])
    assert called <= 4


def test_a_deal_keeps_how_often_each_meaning_occurs():
    language = (
        measure(*twins.random_language(0, rows=200, values=2), shuffles=0).analyses[0].language
    )
    deal = Deal.shuffled(language, np.random.default_rng(0))
    assert (np.bincount(deal.meaning_numbers, deal.counts) == language.meaning_counts).all()
    assert deal.counts.min() >= 0 and (deal.meaning_numbers != language.meaning_numbers).any()


@pytest.mark.parametrize("sampled", [False, True])
def test_the_topsim_of_a_deal_is_that_of_the_language_dealt(sampled, monkeypatch):
    """A sample of 64 rows in one block holds every pair."""
    messages, meanings = twins.random_language(0, rows=64, values=3)
    if sampled:
        meanings = OBJECTS
        monkeypatch.setattr(
            "lexcli.analyses.meaning.topography._pairs_in_a_shuffle", lambda _: 2016
        )
        monkeypatch.setattr("lexcli.analyses.meaning.topography.math.comb", lambda *_: 10**9)
    language = measure(messages, meanings, shuffles=0).analyses[0].language
    deal = Deal.shuffled(language, np.random.default_rng(0))
    rows = np.repeat(np.arange(len(deal.counts)), deal.counts)
    said = [message[message >= 0].tolist() for message in language.messages[rows]]
    meant = language.attributes.values[deal.meaning_numbers[rows]].tolist()
    assert topsim_of_deals(language, 1)(deal) == pytest.approx(twins.topsim(said, meant))


@pytest.mark.parametrize("real", [False, True])
def test_sampled_pairs_bracket_the_exact_value(real, monkeypatch):
    monkeypatch.setattr("lexcli.analyses.meaning.topography._SHUFFLED_PAIRS", 2**13)
    random = np.random.default_rng(0)
    meanings = random.random((700, 3)) * 9
    messages = np.where(random.random((700, 3)) < 0.6, meanings, 9).astype(int)
    meanings = meanings if real else meanings.astype(int)
    exact = measure(messages, meanings, shuffles=0).rows[0]
    row = measure(messages, meanings, exact_rows=100, shuffles=19).rows[0]
    assert exact["topsim_low"] is None
    assert row["topsim_low"] < exact["topsim"] < row["topsim_high"] < row["topsim_low"] + 0.02
    assert abs(row["topsim_chance"]) < 0.01 and row["topsim_p_value"] == 0.05


def test_real_meanings_take_euclidean_distance_and_quantile_bins():
    random = np.random.default_rng(0)
    meanings = random.normal(size=(40, 2))
    messages = (meanings > 0).astype(int).tolist()
    row = measure(messages, meanings, bins=5, shuffles=19).rows[0]
    binned = meanings.argsort(axis=0).argsort(axis=0) // 8
    assert row["topsim"] == pytest.approx(twins.topsim(messages, meanings, "euclidean"))
    assert row["posdis"] == pytest.approx(twins.posdis(messages, binned.tolist()))
    assert (row["meaning_distance"], row["bins"]) == ("euclidean", 5)
    assert "Euclidean" in row["verdict"]


@pytest.mark.parametrize(
    ("messages", "meanings", "reason"),
    [
        ([[1], [2], [3]], [0, 1, 2], "posdis, bosdis: there is only one attribute"),
        ([[1], [2], [3]], [0, 1, 2], "topsim: every two meanings"),
        ([[1]] * 3, [[0, 5], [1, 5], [2, 6]], "topsim, posdis, bosdis: there is only one message"),
        ([[1]], [[4, 5]], "there is only one message"),
        ([[1, 2], [2, 1]], [[4, 5], [4, 5]], "bosdis: every message holds the same symbols"),
    ],
)
def test_an_undefined_measure_is_empty_with_its_reason(messages, meanings, reason):
    result = measure(messages, meanings, shuffles=5)
    row = result.rows[0]
    assert reason in row["undefined"] and reason in result.view().sentences[0]
    assert all((row[name] is None) == (name in row["undefined"]) for name in STRUCTURE)
    assert all(cell == cell for cell in row.values())


def test_the_result_follows_the_seed_and_not_the_jobs():
    rows = [
        lexcli.meaning(seed=seed, jobs=jobs, shuffles=19).rows
        for seed, jobs in [(1, 1), (1, 2), (2, 1)]
    ]
    assert rows[0] == rows[1] and rows[0][0]["topsim_chance"] != rows[2][0]["topsim_chance"]
