"""`pareto`, through Python and the command line."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest

from lexcli.analyses.grammar.grammar import grammar
from lexcli.analyses.grammar.hierarchy import text_of
from lexcli.analyses.grammar.maxent.counts import Text, mutual_information
from lexcli.analyses.pareto.analysis import Analysis
from lexcli.analyses.pareto.columns import ROW_COLUMNS, SUMMARY_COLUMNS
from lexcli.analyses.pareto.control_texts import markov_counts, shuffled_counts
from lexcli.analyses.pareto.pareto import pareto
from lexcli.analyses.pareto.verdict import brief_verdict
from lexcli.core.errors import InputError
from lexcli.measures.entropy import entropy

QUICK = {"seed": 1, "shuffles": 0}


def test_check_values_for_english(english):
    result = pareto(english, seed=1)
    levels = [row for row in result.rows if row["method"] == "dendrogram"]
    ends = [row[name] for row in (levels[0], levels[-1]) for name in ("energy", "entropy")]
    assert ends == pytest.approx([7.451, 7.451, 13.200, 10.175], abs=5e-4)
    [summary] = result.summary
    assert summary["quality_dendrogram"] == pytest.approx(0.59, abs=5e-3)
    assert summary["quality_search"] >= 0.80
    assert "Word order carries structure" in result.verdict
    assert "Straightness does not set this corpus apart" in result.verdict


@pytest.mark.parametrize(
    ("moves", "classes"), [("swap", 34), ("swap", 8), ("swap", 2), ("flip", 8)]
)
def test_long_synthetic_texts_converge_to_the_exact_point(moves, classes):
    [analysis] = pareto(method="dendrogram", moves=moves, **QUICK).analyses
    index, corpus = analysis.front.with_classes(classes), analysis.corpus
    written = analysis.grammar(classes=classes).generate(15_000, seed=1).columns["text"]
    numbers = {symbol: number for number, symbol in enumerate(corpus.alphabet)}
    series = np.array([numbers[symbol] for text in written for symbol in [*text.split(), "."]])
    counts = Text(series, 34, corpus.end, np.array([0])).pair_counts()
    energy = np.average(analysis.hierarchy.finest.tables[0], weights=counts)
    exact = analysis.front.points[[index]]
    # A spin glass's two marginals differ a little, so its chain settles near its pair table.
    tolerance = 0.03 if moves == "swap" else 0.1
    assert (energy, entropy(counts)) == pytest.approx(
        (*exact.energy, *exact.entropy), abs=tolerance
    )


def test_rows_mark_dominance_within_each_method(planted):
    rows = list(pareto(planted, moves="flip", effort=0.2, **QUICK).rows)
    for row in rows:
        beaten = any(
            other["method"] == row["method"]
            and other["energy"] < row["energy"] - 1e-9
            and other["entropy"] >= row["entropy"] - 1e-10
            for other in rows
        )
        assert row["pareto"] != beaten
        assert sorted(sum(row["partition"], [])) == sorted(planted.alphabet)  # noqa: RUF017
        assert len(row["partition"]) == row["classes"]
    assert not all(row["pareto"] for row in rows)


def test_a_planted_grammar_is_found_by_controls_and_information(planted):
    result = pareto(planted, seed=1)
    assert result.summary[0]["p_order"] == 0.01
    assert "carries structure" in result.verdict
    ring = [[f"s{symbol}" for symbol in range(first, first + 4)] for first in (0, 4, 8)]
    informed = pareto(planted, objectives="information", **QUICK)
    assert list(informed.grammar(classes=4).classes.values()) == [*ring, ["."]]


def test_a_dominant_symbol_makes_a_robust_first_order_transition(corpus_of):
    # Sharing the common symbol's class with even one other is a leap in energy.
    chances = [0.9, *[0.1 / 9] * 9]
    corpus = corpus_of(np.random.default_rng(0).choice(10, (1000, 80), p=chances), 10)
    found = pareto(corpus, method="search", **QUICK).transitions
    assert any(row["kind"] == "first-order" and row["size"] > 3 * row["noise"] for row in found)


@pytest.mark.parametrize("fixed_length", [True, False])
def test_independent_symbols_show_structure_no_more_than_at_the_stated_rate(
    corpus_of, fixed_length
):
    random, found = np.random.default_rng(0), 0
    for seed in range(200):
        lengths = np.full(60, 4) if fixed_length else random.integers(1, 8, 60)
        corpus = corpus_of([random.choice(4, n, p=[0.4, 0.3, 0.2, 0.1]) for n in lengths], 4)
        settings = {"objectives": "information", "method": "dendrogram", "shuffles": 19}
        [summary] = pareto(corpus, seed=seed, jobs=1, **settings).summary
        found += summary["p_order"] <= 0.05
        assert summary["p_order"] <= 0.05 or "carries structure" not in summary["verdict"]
    assert 2 <= found <= 18  # 10 are expected, and this is the central 99%.


def test_shuffles_keep_files_and_sentence_ends(corpus_of):
    corpus = corpus_of([[0, 1, 1]] * 20 + [[2, 3]] * 20, 4)
    text = text_of(replace(corpus, file_starts=np.array([0, 80])))
    real, shuffled = text.pair_counts(), shuffled_counts(text, 1)
    assert (shuffled.sum(axis=1)[:4] == real.sum(axis=1)[:4]).all() and shuffled.sum() == real.sum()
    assert not shuffled[:2, 2:4].any() and not shuffled[2:4, :2].any() and not shuffled[4, 4]
    assert shuffled[1, 0] > 0 and shuffled[:2, :2].sum() == 40


def test_random_chains_keep_size_and_frequencies_and_have_structure(planted):
    counts = text_of(planted).pair_counts() * 100
    drawn = markov_counts(counts, 1)
    assert drawn.sum() == counts.sum() and mutual_information(drawn) > 0.3
    for axis in (0, 1):
        assert drawn.sum(axis) == pytest.approx(counts.sum(axis), rel=0.03)


def test_searched_controls_test_the_searched_front(planted):
    [summary] = pareto(planted, seed=1, controls="search", effort=0.02, shuffles=19).summary
    assert summary["bend_tested"] == summary["bend_search"] != summary["bend_dendrogram"]
    assert "the searched front strays" in summary["verdict"]


def test_size_does_not_pass_for_grammar(planted):
    copies = replace(
        planted,
        name="tenfold",
        series=np.tile(planted.series, 10),
        file_starts=len(planted.series) * np.arange(10),
    )
    result = pareto(planted, copies, method="dendrogram", **QUICK)
    small, large = (analysis.front.points for analysis in result.analyses)
    assert small.energy == pytest.approx(large.energy)


def test_different_alphabets_are_normalised_and_say_so(planted, corpus_of):
    other = corpus_of(np.random.default_rng(0).integers(4, size=(50, 4)), 4, "other")
    plot = pareto(planted, other, effort=0.05, **QUICK).view().charts[0]
    assert "normalised" in plot.title
    assert all(np.max(layer.x) == pytest.approx(1) for layer in plot.layers)


def test_own_partition_is_placed_with_its_distance(planted):
    result = pareto(planted, partition=[["s0", "s4"], ["s1", "s5"]], **QUICK)
    *others, own = result.rows
    assert (own["method"], own["classes"]) == ("partition", 11)
    best = max(row["entropy"] for row in others if row["energy"] <= own["energy"])
    assert result.summary[0]["partition_distance"] == pytest.approx(best - own["entropy"])
    on_front = result.grammar(beta=0.3).classes.values()
    assert pareto(planted, partition=on_front, **QUICK).summary[0]["partition_distance"] < 1e-9


def test_a_corpus_of_one_symbol_has_a_front(corpus_of):
    for objectives in ("energy", "information"):
        result = pareto(corpus_of([[0, 0]], 1), seed=1, objectives=objectives)
        assert "shows no structure" in result.verdict and len(result.rows) >= 3


def test_command_rows_follow_the_contract_and_repeat(cli):
    command = "pareto", "--seed", 3, "--effort", 0.05, "--shuffles", 19
    result = cli(*command)
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert ",".join(rows[0]).startswith(
        "corpus,method,classes,energy,entropy,pareto,beta_low,beta_high,"
    )
    assert (
        list(rows[0])[-2:] == ["seed", "partition"] and len(json.loads(rows[0]["partition"])) == 34
    )
    assert (rows[0]["beta_high"], rows[-1]["beta_low"], rows[0]["pareto"]) == ("inf", "0.0", "true")
    assert "Word order carries structure" in result.stderr
    assert cli(*command, "--jobs", 1, "--smoothing", rows[0]["smoothing"]).stdout == result.stdout
    assert json.loads(cli(*command, "--format", "json").stdout)["summary"][0]["p_order"] == 0.05
    shown = cli(*command, "--format", "table").stdout
    assert all(part in shown for part in ("Boltzmann bound", "searched front", "Straightness"))


def test_any_grammar_on_the_front_can_be_saved_for_grammar(cli):
    command = "pareto", "--seed", 3, "--effort", 0.05, "--shuffles", 0
    row = list(csv.DictReader(io.StringIO(cli(*command).stdout)))[100]
    cli(*command, "--energy", row["energy"], "--save-partition", "classes.tsv")
    fitted = json.loads(cli("grammar", "--partition", "classes.tsv", "--format", "json").stdout)
    assert fitted["summary"][0]["partition"] == json.loads(row["partition"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--save-partition x.tsv", "needs a grammar"),
        ("--beta 1 --classes 3", "each picks a grammar"),
        ("--beta 1 --objectives information", "pick by --classes"),
        ("--method dendrogram --controls search", "--controls"),
        ("--method dendrogram --effort 5", "the dendrogram needs none"),
        ("--effort 0", "--effort: must be"),
    ],
)
def test_command_refusals(cli, arguments, message):
    result = cli("pareto", *arguments.split())
    assert result.exit_code == 2 and message in result.stderr


def test_every_row_has_the_information_of_its_classes(planted):
    rows = pareto(planted, effort=0.05, partition=[["s0", "s4"]], **QUICK).rows
    for row in [*rows[::7], rows[-1]]:
        [fit] = grammar(planted, partition=row["partition"]).summary
        assert row["information"] == pytest.approx(fit["information"], abs=1e-9)


def test_classes_that_the_search_missed_come_from_the_dendrogram(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("lexcli.analyses.pareto.search.walkers.MOST_GRAMMARS", 20)
    command = "pareto", "--seed", 1, "--effort", 0.05, "--shuffles", 0, "--method", "search"
    found = {int(row["classes"]) for row in csv.DictReader(io.StringIO(cli(*command).stdout))}
    missed = min({*range(1, 35)} - found)
    result = cli(*command, "--classes", missed, "-o", "f.csv", "--save-partition", "p.tsv")
    assert result.exit_code == 0 and "the dendrogram's is picked" in result.stderr
    rows = list(csv.DictReader(io.StringIO((tmp_path / "f.csv").read_text())))
    assert {int(row["classes"]) for row in rows if row["method"] == "search"} == found
    [picked] = [row for row in rows if row["picked"] == "true"]
    assert (picked["method"], int(picked["classes"])) == ("dendrogram", missed)
    assert len(grammar(partition=tmp_path / "p.tsv").names) == missed


def test_what_can_be_known_early_is_refused_before_any_search(cli, planted, corpus_of, monkeypatch):
    quick = "pareto", "--method", "dendrogram", "--shuffles", 0
    headers = [cli(*quick, *more).stdout.split("\n")[0].split(",") for more in ([], ["--summary"])]
    assert headers == [ROW_COLUMNS, SUMMARY_COLUMNS]
    monkeypatch.setattr(Analysis, "run", None)
    assert "no column 'no'" in cli("pareto", "--columns", "no").stderr
    with pytest.raises(InputError, match="at most 3, the symbols of small"):
        pareto(planted, corpus_of([[0, 1]], 2, "small"), classes=5)
    with pytest.raises(InputError, match="up to 500 symbols"):
        pareto(planted, corpus_of([range(600)], 600), moves="flip")


def test_controls_are_clustered_as_the_corpus_is(planted):
    [summary] = pareto(planted, method="dendrogram", cluster_on="couplings", shuffles=1).summary
    assert summary["bend_tested"] == pytest.approx(summary["bend_dendrogram"])


@pytest.mark.parametrize(
    ("bend", "brief"),
    [
        (0.5, "above controls"),
        (1.5, "as in shuffles"),
        (2.5, "between controls"),
        (1.02, "undecided"),
        (0.99, "undecided"),
        (4.01, "undecided"),
        (5, "below controls"),
    ],
)
def test_the_verdict_says_on_which_side_of_each_control_the_front_lies(planted, bend, brief):
    [analysis] = pareto(planted, method="dendrogram", shuffles=19, seed=1).analyses
    bends = {"bend": bend, "shuffled": np.linspace(1, 2, 19), "markov": np.linspace(3, 4, 19)}
    controls = replace(
        analysis.controls, straightness=replace(analysis.controls.straightness, **bends)
    )
    assert brief_verdict(replace(analysis, controls=controls))["straightness"] == brief


def test_the_papers_figure_has_its_guideline_control_and_counts_that_point_at_grammars():
    result = pareto(method="dendrogram", seed=1, shuffles=1)
    layers = result.view().charts[0].layers
    assert {"straight guideline", "shuffled text (dendrogram)"} <= {each.label for each in layers}
    names = dict(zip(layers[-1].texts, layers[-1].x, strict=True))
    assert {"first-order jump", "34 classes", "1 class"} <= names.keys()
    for row in result.rows:
        assert names.get(str(row["classes"]), row["energy"]) == row["energy"]
