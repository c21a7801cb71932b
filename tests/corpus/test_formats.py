import json
import unicodedata
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexcli.core.errors import InputError
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings

across_blocks = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def row(number, form, upos, xpos="_"):
    return "\t".join([str(number), form, "_", upos, xpos, *"_____"]) + "\n"


TREEBANK = (
    "# text = Don't visit New York!\n"
    + row("1-2", "Don't", "_")
    + row(1, "Do", "AUX", "VBP")
    + row(2, "n't", "PART", "RB")
    + row("2.1", "go", "VERB", "VB")
    + row(3, "New York", "PROPN", "NNP")
    + row(4, "!", "PUNCT", ".")
    + "\n"
    + row(1, "#", "SYM", "SYM")
)


@pytest.mark.parametrize(
    ("symbols", "expected"),
    [
        (None, ["AUX", "PART", "PROPN", ".", "SYM", "."]),
        ("penn", ["VBP", "RB", "NNP", ".", "other", "."]),
        ("tags", ["VBP", "RB", "NNP", ".", "SYM", "."]),
        ("words", ["do", "n't", "new york", ".", "#", "."]),
        ("letters", list("do_nt_newyork.")),
    ],
)
def test_conllu(read, symbols, expected):
    for text in (
        TREEBANK,
        TREEBANK.replace("\n\n", "\n" + "\t" * 9 + "\n"),
        TREEBANK.replace("\n\n", "\n"),
    ):
        assert read("a.conllu", text, symbols=symbols) == expected


def test_tagged_text(read):
    text = "The/DT 1/2/CD ,/, gave/VBD up/RP ./.\n\n--/:\nJo/NNP '/POS $/$"
    assert read("a.pos", text) == ["DT", "CD", "VBD", "other", ".", "NNP", "POS", "other", "."]
    assert read("a.pos", text, symbols="words")[:5] == ["the", "1/2", "gave", "up", "."]


def test_other_tag_sets_are_not_taken_for_penn(read):
    brown = "The/at jury/nn ,/,-hl said/vbd ./.\n"
    with pytest.raises(InputError, match=r"100.0% of the tags are not Penn.*--symbols tags"):
        read("a.pos", brown)
    assert read("a.pos", brown, symbols="tags") == ["at", "nn", "vbd", "."]
    assert read("a.pos", "a/DT " * 49 + "b/ZZ")[-2] == "other"
    with pytest.raises(InputError, match="not Penn"):
        read("a.pos", "a/DT " * 48 + "b/ZZ")


def test_a_token_is_never_taken_for_the_end(read):
    assert read("a.tok", "a . b\n<end>") == ["a", ".", "b", "<<end>>", "<end>", "<<end>>"]


def test_jsonl_keeps_empty_messages_and_reads_whole_floats(read):
    assert read("a.jsonl", '[1, 2.0]\n\n[]\n["a b"]') == ["1", "2", ".", ".", "a b", "."]


def test_words_stay_whole_in_any_script(read):
    words = ["नमस्ते", "ภาษาไทย", "می\u200cخواهم", "été", "it's", "well-known", "3.14", "u.s.", "mr."]
    text = unicodedata.normalize("NFD", "नमस्ते, ภาษาไทย (می\u200cخواهم) ÉTÉ—it’s well-known")
    assert read("a.txt", text + " 3.14 U.S. Mr. ! दो।", symbols="words") == [*words, ".", "दो", "."]


def test_rare_words_are_lumped(read):
    assert read("a.tok", "b a a\nc a b d", symbols="words", vocabulary=2) == (
        ["b", "a", "a", ".", "<other>", "a", "b", "<other>", "."]
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.conllu", TREEBANK + "2\tdog\n", "line 10: CoNLL-U has 10 columns.*has 2"),
        ("a.conllu", TREEBANK + row("2x", "a", "X"), "line 10: '2x' is not"),
        ("a.pos", "a/DT b/NN\n" * 9 + "a/DT dog\n", "line 10: 'dog' is not word/TAG"),
        ("a.jsonl", "[1,2]\n" * 9 + "[1,\n2]\n", "line 10: each line"),
        ("a.jsonl", "[1,2]\n[1],[2]\n", "line 2"),
        ("a.jsonl", "[1,2]\n[[1],[2]]\n", "line 2"),
        ("a.jsonl", '[1,2]\n{"a": 1}\n', "line 2"),
        ("a.jsonl", "[1,2]\n[1.5]\n", "line 2"),
        ("a.jsonl", '[1,"\\u0000",2]\n', "line 1"),
        ("a.tok", "1,2,3\n4,5,6\n", "line 1: .*commas"),
        ("a.tok", "a b\n" * 9 + "c\0", "line 10: this is binary"),
        ("a.tok", "\n".join(map(str, range(2001))), "line 2001: .*2,000.*--vocabulary"),
        ("a.tok", "one", "single word"),
        ("a.csv", "a,1\nb,2\n", "is a table"),
        *((f"a.{end}", " \n", "to count") for end in ("txt", "pos", "conllu", "jsonl", "tok")),
    ],
    ids=lambda value: value[:12],
)
def test_faults_are_placed(read, tiny_blocks, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, text)


def test_the_line_limit(read):
    with pytest.raises(InputError, match="line 2: the line is over the limit"):
        read("a.tok", "a b\n" + "a " * 5_200_000)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        (TREEBANK, "--input-format conllu"),
        ("The/DT dog/NN ./.\n", "--input-format tagged"),
        ("The_DT dog_NN ._.\n", "word/TAG"),
        ("1 2 3\n4 5 6\n", "--input-format tokens"),
        ("[1, 2]\n[3, 4]\n", "--input-format jsonl"),
        ("the\tDT\ndog\tNN\nran\tVBD\n", "columns"),
        ("the DT B-NP\ndog NN I-NP\nran VBD B-VP\n", "columns"),
        ("id,text\n1,the dog ran\n2,and it sat\n", "columns"),
        ("El perro come pan en la casa.", "--symbols words"),
        ("Москва стоит на реке.", "--symbols words"),
        ("Koira juoksee kovaa kotiin illalla. " * 10, "--symbols words"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_not_raw_english_is_refused(read, text, remedy):
    with pytest.raises(InputError, match=remedy):
        read("a.txt", text)


messages = st.lists(st.lists(st.integers(-1, 300), min_size=2, max_size=9), min_size=1)


@across_blocks
@given(messages, st.sampled_from(["\n", "\r\n", " \n\n"]), st.sampled_from(["utf-8-sig", "utf-16"]))
def test_messages_come_back_as_written(read, tiny_blocks, messages, line_end, encoding):
    expected = [symbol for message in messages for symbol in [*map(str, message), "."]]
    for name, write in (("a.jsonl", json.dumps), ("a.tok", lambda m: " ".join(map(str, m)))):
        data = line_end.join(map(write, messages)).encode(encoding)
        assert read(name, data, end_token="none") == expected


forms = st.text("aéж#/-1", min_size=1, max_size=5)
sentences = st.lists(st.tuples(forms, st.sampled_from(["NOUN", "X", "PUNCT"])), max_size=14)


@across_blocks
@given(st.lists(sentences, max_size=5), st.sampled_from(["upos", "words"]))
def test_sentences_come_back_as_written(read, tiny_blocks, sentences, symbols):
    sentences = [[("a", "X"), ("b", "X")], *sentences]
    kept = [
        [word[symbols == "upos"] for word in words if word[1] != "PUNCT"] for words in sentences
    ]
    expected = [symbol for words in kept if words for symbol in [*words, "."]]
    conllu = "\n".join("".join(row(n, *w) for n, w in enumerate(words, 1)) for words in sentences)
    tagged = "\n".join(" ".join(map("/".join, words)) for words in sentences)
    assert read("a.conllu", conllu, symbols=symbols) == expected
    assert read("a.pos", tagged, symbols=symbols) == expected


@given(st.binary(max_size=40) | st.text('\t\n /[],"1a.#é-', max_size=40))
def test_anything_is_read_or_refused(read, contents):
    for name in ("a.txt", "a.pos", "a.conllu", "a.jsonl", "a.tok"):
        with suppress(InputError):
            assert read(name, contents, symbols="words")[-1] in (".", "<end>")


def test_the_check_values_of_the_english_treebank(shared):
    (corpus,) = read_corpora([shared / "data/ud-en-pud"], CorpusSettings(symbols="penn"))
    pairs = Counter(pairwise(corpus.alphabet[code] for code in corpus.series))
    assert (len(corpus.alphabet), pairs.total(), len(pairs)) == (34, 19_731, 579)
    assert (pairs["DT", "NN"], pairs["MD", "VB"], pairs["DT", "VB"]) == (996, 126, 0)
    with pytest.raises(InputError, match="not Penn"):
        read_corpora([shared / "data/ud-es-pud"], CorpusSettings(symbols="penn"))
    with pytest.raises(InputError, match=r"missing.*--symbols upos"):
        read_corpora([shared / "data/ud-fi-pud"], CorpusSettings(symbols="tags"))
