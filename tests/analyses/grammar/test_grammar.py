"""`grammar`, through Python and the command line."""

import csv
import io
import json
from itertools import product

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, is_valid_linkage
from scipy.stats import mannwhitneyu

from lexcli.analyses.grammar.fitted import Grammar
from lexcli.analyses.grammar.grammar import grammar, grammars
from lexcli.analyses.grammar.partitions import renumbered
from lexcli.analyses.grammar.rare_words import naming_bits
from lexcli.analyses.grammar.verdict import describe_fit, strongest
from lexcli.analyses.grammar.view import coupling_heatmap
from lexcli.analyses.lexicon.lexicon import lexicon
from lexcli.analyses.memory.memory import memory
from lexcli.core.errors import InputError, SettingError
from lexcli.core.progress import Cancelled
from lexcli.measures.entropy import entropy

RING = [[f"s{symbol}" for symbol in range(first, first + 4)] for first in (0, 4, 8)]


def rows_of(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_check_values_for_english(english):
    fitted = grammar(english)
    counts = {(row["first"], row["second"]): row["count"] for row in fitted.rows}
    assert (len(counts), sum(counts.values()), sum(map(bool, counts.values()))) == (
        34**2,
        19731,
        579,
    )
    assert (counts["DT", "NN"], counts["MD", "VB"], counts["DT", "VB"]) == (996, 126, 0)
    assert fitted.summary[0]["information"] == pytest.approx(0.916, abs=5e-4)
    assert fitted.summary[0]["kl"] == pytest.approx(0.022, abs=5e-4)
    flipped = grammar(english, moves="flip").summary[0]
    assert flipped["converged"] and flipped["kl"] == pytest.approx(0.37, abs=5e-3)
    longer = grammar(english, window=3).summary[0]
    assert longer["converged"] and longer["held_out_bits"] < longer["held_out_bits_pairs"] - 0.02


def test_rows_hold_probability_energy_and_minus_pointwise_information(planted):
    columns = grammar(planted).rows.columns
    counts = np.reshape(columns["count"], (13, 13)) + 0.5
    table = counts / counts.sum()
    assert columns["probability"] == pytest.approx(table.ravel())
    assert columns["energy"] == pytest.approx(-np.log2(table).ravel())
    chance = np.outer(table.sum(axis=1), table.sum(axis=0))
    assert columns["coupling"] == pytest.approx(-np.log2(table / chance).ravel())


def test_the_dendrogram_finds_planted_classes(planted):
    fitted = grammar(planted, classes=4)
    assert list(fitted.classes.values()) == [*RING, ["."]]
    assert len(fitted.at(1).names) == 1
    tree = fitted.tree.columns
    assert is_valid_linkage(np.transpose([tree[n] for n in ("left", "right", "height", "size")]))
    assert {*tree["left_symbols"][-1], *tree["right_symbols"][-1]} == set(planted.alphabet)


def test_a_longer_window_helps_only_where_there_is_more_to_find(corpus_of, planted):
    random = np.random.default_rng(0)
    echoes = corpus_of([[a, b, a, b, a] for a, b in random.integers(6, size=(800, 2))], 6)
    assert describe_fit(grammar(echoes, window=3))[-1].endswith("a window of 3 helps.")
    memoryless = corpus_of([random.integers(6, size=n - 1) for n in random.geometric(0.2, 2000)], 6)
    assert describe_fit(grammar(memoryless, window=3))[-1].endswith("does not help.")
    rows = grammar(planted, window=5, classes=4).rows
    assert len({(row["first_position"], row["second_position"]) for row in rows}) == 10


def test_strongest_pairs_are_real_ones_and_not_rare_ones(corpus_of):
    random = np.random.default_rng(0)
    sentences = [[0, 1, *random.integers(2, 6, size=4)] for _ in range(300)] + [[6, 7]]
    attractions, repulsions = strongest(grammar(corpus_of(sentences, 8)), 20)
    assert attractions[0].startswith("s1 follows s0 300 times")
    assert not any("s7" in sentence for sentence in attractions + repulsions)
    assert all("never follows" in sentence for sentence in repulsions)


@pytest.mark.parametrize("window", [2, 3])
def test_generated_sentences_follow_the_grammar_and_the_seed(planted, window):
    fitted = grammar(
        planted, classes=4, window=window, smoothing=1e-9, penalty=1 if window > 2 else None
    )
    written = fitted.generate(50, seed=1)
    assert written == fitted.generate(50, seed=1) != fitted.generate(50, seed=2)
    for row in written:
        classes = [int(symbol[1:]) // 4 for symbol in row["text"].split()]
        assert classes == [0, 1, 2] * (row["length"] // 3) != []


def test_scores_sum_the_energies_of_a_sentences_pairs(planted, corpus_of):
    fitted = grammar(planted)
    energy = fitted.pairs[1, 2].energy
    good, bad = fitted.score(corpus_of([[0, 4, 8], [8, 4, 0]], 12))
    assert good["energy"] == pytest.approx(energy[[12, 0, 4, 8], [0, 4, 8, 12]].sum())
    assert good["mean_energy"] == pytest.approx(good["energy"] / 4)
    assert bad["energy"] > good["energy"] and bad["bits_per_symbol"] > good["bits_per_symbol"]


def test_a_model_too_large_to_sum_reports_no_divergence_but_still_scores(corpus_of):
    corpus = corpus_of(np.random.default_rng(0).integers(60, size=(100, 8)), 60)
    fitted = grammar(corpus, window=5)
    assert fitted.summary[0]["kl"] is None and fitted.summary[0]["converged"]
    assert fitted.score(corpus)[0]["energy"] is None
    assert 0 < fitted.score(corpus)[0]["bits_per_symbol"] < np.log2(61)


@pytest.mark.parametrize(
    ("size", "settings", "message"),
    [
        (400, {"window": 5}, "takes up to 316 classes"),
        (600, {"moves": "flip"}, "up to 500 symbols"),
        (5, {"classes": 7}, "at most 6"),
        (5, {"moves": "flip", "window": 3}, "must be 2"),
        (5, {"penalty": 1}, "not used by swap moves"),
        (5, {"moves": "flip", "smoothing": 0.1}, "not used by flip moves"),
        (5, {"windw": 3}, "is not a setting"),
        (5, {"classes": 2, "partition": {"s0": "a"}}, "cannot be given"),
    ],
)
def test_refusals(corpus_of, size, settings, message):
    with pytest.raises(SettingError, match=message):
        grammar(corpus_of([range(size)], size), **settings)


def test_a_fit_can_be_cancelled(planted):
    def stop(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        grammar(planted, window=3, progress=stop)


@pytest.mark.parametrize(
    "saved",
    [
        b"s0\tA\ns1\tA\ns4\tB\n",
        b"\xef\xbb\xbfSymbol\tClass\r\n\r\ns0 \t A\t\r\ns1\tA\r\n\t\r\ns4\tB",
        b'# my classes\n"s0"\t"A"\n"s1"\t"A"\ns4\tB\ns4\tB\n',
        "s0\tA\ns1\tA\ns4\tB\n".encode("utf-16"),
    ],
)
def test_partition_files_as_people_save_them(planted, tmp_path, saved):
    (tmp_path / "classes.tsv").write_bytes(saved)
    classes = grammar(planted, partition=tmp_path / "classes.tsv").classes
    assert (classes["A"], classes["B"], classes["s2"], len(classes)) == (
        ["s0", "s1"],
        ["s4"],
        ["s2"],
        12,
    )


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("NN\tN\nNNS,N\n", "line 2: expected a symbol, a tab"),
        ("NN\tN\nNN\tV\n", "line 2: 'NN' is in class 'V' here"),
        ("NN\tN\nNNX\tN\n", "line 2: 'NNX' is not among the penn symbols"),
        ("\n\n", "empty"),
        ("class\tnote\tsymbol\nnoun\t\tNN\nNoun\tx\tNNS\n", "line 3: classes 'noun' and 'Noun'"),
    ],
    ids=range(5),
)
def test_bad_partition_files(tmp_path, saved, message):
    (tmp_path / "classes.tsv").write_text(saved)
    with pytest.raises(InputError, match=message):
        grammar(partition=tmp_path / "classes.tsv")


def test_a_legacy_partition_file_is_not_met_with_the_corpus_option(cli, tmp_path):
    (tmp_path / "classes.tsv").write_bytes("NN\tsubstantív\n".encode("latin-1"))
    message = cli("grammar", "--partition", "classes.tsv").stderr
    assert "line 1: save the partition as UTF-8" in message and "--encoding" not in message


def test_a_class_named_as_an_unlisted_symbol_does_not_absorb_it(planted):
    assert grammar(planted, partition={"s0": "s2", "s1": "s2"}).classes["s2"] == ["s0", "s1"]


def test_command_gives_csv_and_reports_the_fit(cli):
    result = cli("grammar", "--classes", 5)
    rows = rows_of(result)
    assert ",".join(rows[0]) == "first,second,count,probability,energy,coupling,corpus"
    assert len(rows) == 25 and sum(float(row["probability"]) for row in rows) == pytest.approx(1)
    assert "KL from the data" in result.stderr and "converged" in result.stderr
    [summary] = json.loads(cli("grammar", "--classes", 5, "--format", "json").stdout)["summary"]
    assert summary["converged"] is True and len(summary["partition"]) == 5


def test_command_shows_charts_and_plain_words(cli):
    shown = cli("grammar", "--format", "table").stdout
    assert all(
        part in shown for part in ("Couplings", "Ward distance", "VB follows MD", "never follows")
    )


def test_command_gives_spins_and_tree(cli):
    spins = rows_of(cli("grammar", "--moves", "flip", "--classes", 4, "--spins"))
    matrix = np.reshape([float(row["j"]) for row in spins], (8, 8))
    assert (matrix == matrix.T).all() and spins[0]["basis"] == "0 or 1"
    assert [int(row["classes"]) for row in rows_of(cli("grammar", "--tree"))] == [*range(33, 0, -1)]
    assert "--moves flip" in cli("grammar", "--spins").stderr


def test_hostile_symbols_stay_text_and_round_trip_through_a_partition_file(cli, tmp_path):
    tokens = ["=1+1", "[bold]x", '"', "@sum", "#", "a,b", "-x"]
    lines = [" ".join(np.random.default_rng(n).choice(tokens, 5)) for n in range(40)]
    (tmp_path / "odd.tokens").write_text("\n".join(lines))
    odd = "grammar", "odd.tokens", "--input-format", "tokens", "--padding", "none"
    rows = rows_of(cli(*odd)) + rows_of(cli(*odd, "--generate", 30, "--seed", 1))
    assert not any(cell.startswith(("=", "@", "-x")) for row in rows for cell in row.values())
    assert "[bold]x" in cli(*odd, "--format", "table").stdout
    saved = rows_of(cli(*odd, "--classes", 4, "--save-partition", "classes.tsv"))
    assert rows_of(cli(*odd, "--partition", "classes.tsv")) == saved
    assert "exists" in cli(*odd, "--save-partition", "classes.tsv").stderr
    assert cli(*odd, "--save-partition", "odd.tokens", "--overwrite").exit_code == 2


def test_command_scores_another_text(cli, tmp_path):
    (tmp_path / "other.pos").write_text("the/DT dog/NN ran/VBD ./.\nran/VBD the/DT the/DT ./.\n")
    good, bad = rows_of(cli("grammar", "--score", "other.pos", "--input-format", "tagged"))
    assert good["length"] == bad["length"] == "3" and float(good["energy"]) < float(bad["energy"])


def speak(letters, seed, sentences=2000):
    """Independent words of 400 kinds at Zipf's frequencies, in sentences of 9."""
    words = ["".join(each) for each in product(letters, repeat=4)][:400]
    shares = 1 / np.arange(1, 401)
    drawn = np.random.default_rng(seed).choice(words, (sentences, 9), p=shares / shares.sum())
    return drawn.tolist(), 0.9 * entropy(shares) + entropy([9, 1])


@pytest.mark.parametrize("vocabulary", [1, 5, 30])
def test_bits_are_of_the_words_themselves_whatever_the_vocabulary(vocabulary):
    (own, rate), (more, _), (foreign, _) = speak("abcde", 0), speak("abcde", 1), speak("vwxyz", 1)
    fitted = grammar(own, vocabulary=vocabulary, score=more)
    [fit], [other] = fitted.summary, grammar(own, vocabulary=vocabulary, score=foreign).summary
    assert fit["held_out_bits"] == pytest.approx(rate, abs=0.15)
    assert fit["scored_bits"] == pytest.approx(rate, abs=0.1)
    assert np.mean(fitted.rows.columns["mean_energy"]) == pytest.approx(2 * rate, abs=0.2)
    assert other["scored_bits"] > 2 * rate and other["scored_unknown"] == 1
    [remembered] = memory(fitted.corpus, max_distance=1, max_history=1, states=True).summary
    for name in ("held_out_bits_pairs", "held_out_bits_machine", "entropy_rate_bound"):
        assert remembered[name] == pytest.approx(rate, abs=0.15)


def test_the_chances_of_all_names_add_up_to_one():
    names = ["".join(each) for length in range(13) for each in product("ab", repeat=length)]
    taught = [name for name in names if 0 < len(name) < 4 and name.count("b") < 2]
    total = np.exp2(-naming_bits(taught, np.full(len(taught), 2), names)).sum()
    # Two thirds go to words seen, and of the rest, some to bytes that were never seen.
    assert 2 / 3 + 0.1 < total < 1


def test_a_class_that_never_occurs_neither_attracts_nor_repels():
    fitted = grammar([[("hens", "NOUN"), ("lay", "VERB")]] * 50)
    values, (absent, noun) = (
        coupling_heatmap(fitted).values,
        map(fitted.names.index, ("DET", "NOUN")),
    )
    assert np.isnan(values[absent]).all() and np.isnan(values[:, absent]).all()
    assert values[noun, noun] > 0


def test_the_smallest_sample_is_recorded_as_its_size():
    both = grammars([[1, 2, 3]] * 4, [[3, 2]] * 9, sample="smallest", seed=1)
    assert both.summary.columns["sample"] == [12, 12]


def test_a_file_in_an_input_folder_is_never_replaced(cli, tmp_path):
    (tmp_path / "corpus").mkdir()
    text = tmp_path / "corpus" / "a.tok"
    text.write_text("1 2 3\n3 2 1\n" * 200)
    result = cli("grammar", "corpus", "--save-partition", "corpus/a.tok", "--overwrite")
    assert (result.exit_code, text.read_text()) == (2, "1 2 3\n3 2 1\n" * 200)
    for _ in range(2):
        assert cli("grammar", "corpus", "-o", "corpus/pairs.csv", "--overwrite").exit_code == 0


def test_held_out_bits_are_per_symbol_so_that_they_choose_the_classes(planted):
    finest = grammar(planted)
    bits = {classes: finest.at(classes).summary[0]["held_out_bits"] for classes in range(1, 14)}
    assert bits[1] == pytest.approx(entropy(planted.counts()), abs=0.03)
    assert min(bits, key=bits.get) == 4
    assert finest.at(1).score(planted)[0]["bits_per_symbol"] == pytest.approx(bits[1], abs=0.2)


def test_symbols_that_the_grammar_lacks_cost_more_and_their_share_is_given(planted):
    text = [["s0", "s4", "s8"], ["s0", "s4", "new", "s4", "s8"], ["new"]]
    fitted = grammar(planted, score=text)
    known, partly, unknown = fitted.rows
    assert [row["unknown"] for row in fitted.rows] == [0, 0.2, 1]
    assert partly["energy"] is None and partly["mean_energy"] is None
    bits = [row["bits_per_symbol"] for row in (known, partly, unknown)]
    assert bits == sorted(bits)
    [summary] = fitted.summary
    assert summary["scored_unknown"] == pytest.approx(2 / 9)
    assert summary["scored_bits"] == pytest.approx(np.average(bits, weights=[4, 6, 2]))


@pytest.mark.parametrize("vocabulary", [20, 350, 1000])
def test_a_saved_partition_brings_its_vocabulary(tmp_path, vocabulary):
    words = [
        [f"w{n}" for n in row] for row in np.random.default_rng(0).integers(400, size=(500, 8))
    ]
    path = tmp_path / "classes.tsv"
    saved = grammar(words, symbols="words", vocabulary=vocabulary, classes=5, save_partition=path)
    assert grammar(words, symbols="words", partition=path).rows == saved.rows
    with pytest.raises(SettingError, match="overwrite=True"):
        grammar(words, save_partition=path)
    rarest = saved.corpus.alphabet[-3]
    listed = grammar(words, symbols="words", partition={rarest: "mine"})
    assert listed.classes["mine"] == [rarest] and len(listed.names) in (302, 303)


def test_a_vocabulary_lumps_tags_too():
    assert grammar(vocabulary=3).corpus.alphabet == ("NN", "IN", "DT", "<other>", ".")


def test_couplings_cluster_by_how_symbols_combine_and_not_by_frequency(corpus_of):
    random, chances = np.random.default_rng(0), [0.48, 0.48, 0.02, 0.02]
    corpus = corpus_of(random.choice(4, (300, 8), p=chances) + [0, 4] * 4, 8)
    assert (
        grammar(corpus, classes=2, cluster_on="couplings").labels[:8].tolist() == [0] * 4 + [1] * 4
    )
    for on, by_frequency in (("energies", True), ("couplings", False)):
        fitted = grammar(classes=2, cluster_on=on)
        halves = [fitted.corpus.counts()[fitted.labels == half] for half in (0, 1)]
        assert (mannwhitneyu(*halves).pvalue < 0.01) == by_frequency


@pytest.mark.parametrize(
    "options",
    [
        "--window 3",
        "--moves flip --spins",
        "--tree",
        "--generate 2",
        "--score a.tok",
        "--distances",
    ],
)
def test_columns_are_known_before_the_work(cli, tmp_path, options):
    for name in "ab":
        (tmp_path / f"{name}.tok").write_text("1 2 3\n3 1\n2 2 1\n")
    listed = any(name in options for name in ("spins", "tree", "generate"))
    for summary in [[]] if listed else [[], ["--summary"]]:
        command = "grammar", "a.tok", "b.tok", *options.split(), *summary
        header = ", ".join(rows_of(cli(*command))[0])
        assert cli(*command, "--columns", "no").stderr.endswith(f"there are {header}\n")
    assert not listed or "would leave out" in cli(*command, "--summary").stderr


def test_every_corpus_is_checked_before_any_is_fitted(planted, corpus_of, monkeypatch):
    monkeypatch.setattr(Grammar, "fit", None)
    with pytest.raises(SettingError, match="at most 3, the symbols of small"):
        grammars(planted, corpus_of([[0, 1]], 2, "small"), classes=5)
    with pytest.raises(InputError, match="no file or folder"):
        grammars(planted, score="missing.tok")


def test_few_classes_of_too_many_symbols_for_a_spin_glass_are_still_shown(corpus_of):
    corpus = corpus_of([range(600)], 600)
    halves = [corpus.alphabet[:300], corpus.alphabet[300:]]
    assert len(grammar(corpus, moves="flip", partition=halves).view().charts) == 1


@pytest.mark.parametrize("classes", [2, 5, 13])
def test_several_heat_maps_each_stand_beside_their_own_tree(planted, classes):
    fitted = grammars(planted, planted, classes=classes)
    [panels] = fitted.view().charts
    tree, names = panels.charts[0].tree, fitted[0].names
    assert is_valid_linkage(tree.linkage) and len(panels.charts) == 2
    assert [name[:9] for name in panels.charts[0].row_names] == [names[n][:9] for n in tree.leaves]
    halves = fcluster(tree.linkage, 2, "maxclust")[fitted[0].labels]
    assert (renumbered(halves) == fitted[0].hierarchy.level(2)).all()


def test_many_grammars_make_one_map_with_a_row_for_each(planted):
    [chart] = grammars(*[planted] * 20).view().charts
    assert np.shape(chart.values) == (20, 40)


def test_a_corpus_that_is_used_again_keeps_its_case():
    first = grammar([["The", "hen"], ["the", "owl"]] * 5, symbols="words", case="keep")
    again, text = grammar(first.corpus), [["The", "hen"]]
    assert again.score(text)[0] == first.score(text)[0]
    assert again.summary[0]["case"] == "keep"


def test_an_unknown_token_is_not_cheap_for_being_named_as_the_end_is():
    stop, comma = grammar(RING * 20).score([["."], [","]]).columns["bits_per_symbol"]
    assert stop == pytest.approx(comma)


def test_a_corpus_that_is_used_again_still_has_its_lumped_words():
    lumped = grammar(RING * 20, vocabulary=3).corpus
    assert grammar(lumped, vocabulary=8).classes == grammar(RING * 20, vocabulary=8).classes
    assert lexicon(lumped).rows[0]["unique_tokens"] == 12
