"""One text in every layout that linguists' corpora come in, and the faults of each."""

import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexcli.core.errors import InputError

across_blocks = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

HEN = [("A", "DT"), ("hen", "NN"), (",", ","), ("sadly", "RB"), ("lays", "VBZ"), (".", ".")]
WORDS, TAGS = ["a", "hen", "sadly", "lays", "."] * 2, ["DT", "NN", "RB", "VBZ", "."] * 2


def each_word(line, sentence=HEN):
    return "".join(line.format(n=n, word=w, tag=t) + "\n" for n, (w, t) in enumerate(sentence, 1))


TREE = """( (S (NP-SBJ (DT A) (NN
   hen) )
  (, ,) (ADVP (RB sadly))
  (VP (VBZ lays) (NP (-NONE- *T*-1)))
  (. .)))
"""
LAYOUTS = {
    "conll-x": ("a.conll", each_word("{n}\t{word}\t_\t{tag}\t{tag}\t_\t0\tdep\t_\t_") + "\n", {}),
    "coarse-only": ("a.conll", each_word("{n}\t{word}\t_\t{tag}\t_\t_\t0\tdep\t_\t_") + "\n", {}),
    "plus": (
        "a.conllup",
        "# global.columns = XPOS ID FORM\n" + each_word("{tag}\t{n}\t{word}"),
        {},
    ),
    "plus-of-ten": (
        "a.conllu",
        "# global.columns = ID LEMMA XPOS FORM UPOS A B C D E\n"
        + each_word("{n}\tx\t{tag}\t{word}" + "\t_" * 6),
        {},
    ),
    "conll-2003": (
        "a.txt",
        "-DOCSTART- -X- O\n\n" + each_word("{word} {tag} O") + " \n",
        {"input_format": "columns"},
    ),
    "chosen-columns": (
        "a.txt",
        "# a comment\n" + each_word("{n}\t{tag}\t\t{word}\tx y\t") + "\n",
        {"input_format": "columns", "word_column": 4, "tag_column": 2},
    ),
    "trees": ("a.mrg", "*x* a notice (c) *x*\n" + TREE, {}),
    "cess": ("a.tbf", "(\n(S (sn.e *0*)\n" + each_word("(x ({tag} {word} lemma))") + "))\n", {}),
    "trees-in-a-line": ("a.mrg", " ".join(TREE.split()), {}),
    "treebank-layout": (
        "a.pos",
        "=======\n\n[ A/DT ]\n\n[ hen/NN|JJ ]\n,/, sadly/RB\nlays/VBZ ./.\n",
        {},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_words_and_tags(read, layout, request):
    name, text, options = LAYOUTS[layout]
    assert read(name, text * 2, symbols="words", **options) == WORDS
    assert read(name, text * 2, symbols="penn", **options) == TAGS
    if "columns" not in options.values():  # Those are measured by their first block.
        request.getfixturevalue("tiny_blocks")
        assert read(name, text * 2, symbols="penn", **options) == TAGS


forms = st.text("aéж#/-1$", min_size=1, max_size=4).map("a".__add__)
sentences = st.lists(st.tuples(forms, st.sampled_from(["NN", "DT", ","])), min_size=1, max_size=9)


@across_blocks
@given(st.lists(sentences, max_size=5), st.sampled_from([" ", "\n", "\t \n"]))
def test_trees_and_columns_come_back_as_written(read, tiny_blocks, sentences, gap):
    sentences = [[("a", "DT"), ("b", "NN")], *sentences]
    kept = [[word for word, tag in words if tag != ","] for words in sentences]
    expected = [symbol for words in kept if words for symbol in [*words, "."]]
    trees = gap.join(
        "".join(f"(S{gap}({tag} {word})" for word, tag in words) + ")" * len(words)
        for words in sentences
    )
    columns = "\n".join(each_word("{word}  {tag}", words) for words in sentences)
    assert read("a.mrg", trees, symbols="words") == expected
    assert read("a", columns, symbols="words", input_format="columns") == expected


@pytest.mark.parametrize(
    "marks",
    [",/Fc -Fpa-/Fpa ¿/Fia", ",/$, „/$( ./$.", "，/PU 。/w", "…/Z:--- «/LET ;/ponct", "-LRB-/x"],
)
def test_punctuation_is_dropped_in_any_tagset(read, marks):
    text = f"el/da0 {marks} 5/Z %/Zp gato/nc"
    assert read("a.pos", text, symbols="tags") == ["da0", "Z", "Zp", "nc", "."]
    pairs = [token.rsplit("/", 1) for token in text.split()]
    treebank = each_word("{n}\t{word}\t_\tz\t{tag}" + "\t_" * 5, pairs)
    assert read("a.conll", treebank, symbols="words") == ["el", "5", "%", "gato", "."]


def test_columns_need_no_tags_for_words_and_keep_a_hash(read):
    columns = {"input_format": "columns"}
    assert read("a", "Hen\n,\nlays\n", symbols="words", **columns) == ["hen", "lays", "."]
    assert read("a", "word tag\n# #\n5 CD\n", symbols="tags", **columns) == ["#", "CD", "."]


def test_universal_tags_need_not_be_named(read):
    assert read("a.pos", "to/PRT and/CONJ ./. hens/NOUN") == ["PART", "CCONJ", "NOUN", "."]


UD = "1\tHens\then\tNOUN\t_\t_\t2\tnsubj:pass\t_\t_\n2\t!\t!\tPUNCT\t_\t_\t0\tpunct\t_\t_\n\n"


def test_lemmas_and_relations(read):
    assert read("a.conllu", UD * 2, symbols="lemmas") == ["hen", "."] * 2
    assert read("a.conllu", UD * 2, symbols="relations") == ["nsubj:pass", "."] * 2


@pytest.mark.parametrize(
    ("symbols", "cell"),
    [("words", "Hens"), ("letters", "Hens"), ("lemmas", "hen"), ("relations", "nsubj:pass")],
)
def test_what_is_withheld_even_in_part_is_refused(read, symbols, cell):
    text = UD * 30 + UD.replace(cell, "_")
    with pytest.raises(InputError, match=r"line 91: .*withheld.*--symbols upos"):
        read("a.conllu", text, symbols=symbols)
    assert read("a.conllu", text, symbols="upos") == ["NOUN", "."] * 31


def test_characters(read, tiny_blocks):
    assert read("a.dat", "01 1 \r\n\n" + "é" * 50, input_format="characters") == (
        [*"01␣1.", *"é" * 50, "."]
    )


tokens = st.integers(0, 99) | st.sampled_from(["],", "},", "[", '"'])


@across_blocks
@given(
    st.lists(st.lists(tokens, max_size=5), max_size=9), st.sampled_from([None, 2]), st.booleans()
)
def test_one_json_array_is_like_its_lines(read, tiny_blocks, messages, indent, as_objects):
    messages = [[1, 2], *messages]
    expected = [symbol for message in messages for symbol in [*map(str, message), "."]]
    items = [{"meaning": {"a": 1}, "message": m} for m in messages] if as_objects else messages
    assert read("a.json", json.dumps(items, indent=indent), end_token="none") == expected
    assert read("a.json", "\n".join(map(json.dumps, items)), end_token="none") == expected


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.mrg", TREE + TREE[:-3] + "\n" + TREE, {}, "line 6: this tree never closes"),
        ("a.mrg", TREE + ")", {}, "line 6: a bracket closes nothing"),
        ("a.mrg", TREE + "(S (NP a hen) lays)", {}, "line 6: a word is not in"),
        ("a.mrg", TREE + "(S (DT a) lays)", {}, "line 6: a word is not in"),
        ("a.mrg", "(S (NP a hen) (VP lays))", {}, "line 1: a word is not in"),
        ("a.prd", "( (S (NP a big old hen) lays eggs here ))", {}, "looks like trees"),
        ("a", each_word("(x ({tag} {word} lemma))"), {}, "looks like trees"),
        ("a.json", "[\n[1, 2],\n[3 4]\n]", {}, "line 3: the JSON is broken"),
        ("a.json", "[\n[1, 2],\n[3, 4],\n", {}, "the JSON is broken"),
        ("a.json", "[[1, 2], [[3]]]", {}, "each item"),
        ("a.conll", each_word("{word} {tag}"), {}, "line 1: .*--input-format columns"),
        ("a.conllup", "# global.columns = ID FORM\n1\ta\n", {}, "need the column UPOS"),
        ("a", each_word("{word} {tag}") + "b\n", {"input_format": "columns"}, "line 7: .*has 1"),
        ("a", each_word("{word};{tag}"), {"input_format": "columns"}, "seems to be CSV"),
        ("a", "a\tDT\n\tNN\n", {"input_format": "columns"}, "line 2: the word is missing"),
        ("a", each_word("{word}"), {"input_format": "columns"}, "tag_column: is 2"),
        ("a", each_word("{n} {word} {tag}"), {"input_format": "columns"}, "--word-column 2"),
    ],
    ids=lambda value: str(value)[:10],
)
def test_faults_are_placed(read, name, text, options, message):
    with pytest.raises(InputError, match=message):
        read(name, text, **options)


pieces = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    '"',
    "1",
    "é",
    " ",
    "\t",
    "\n",
    "#",
    "NN",
    "=====",
    "/",
]
pieces += ["# global.columns = ID FORM", "word\ttag", "-DOCSTART-"]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(pieces), max_size=14).map("".join))
def test_anything_is_read_or_refused(read, text):
    for kind in ("columns", "trees", "conllu", "jsonl", "tagged", "characters"):
        with suppress(InputError):
            symbols = "tokens" if kind == "characters" else "words"
            assert read("a", text, input_format=kind, symbols=symbols)[-1] in (".", "<end>")


BOOK = (
    "The Project Gutenberg eBook of Hens, free for all.\n"
    "*** START OF THIS PROJECT GUTENBERG EBOOK HENS\nAND EGGS ***\n\nA hen, sadly, lays.\n"
    "End of the Project Gutenberg EBook of Hens\n"
    "*** END OF THIS PROJECT GUTENBERG EBOOK HENS ***\nThe terms of the licence.\n"
)


def test_a_gutenberg_book_is_only_its_text(read, caplog):
    assert read("a.txt", BOOK * 2, symbols="words") == WORDS
    assert caplog.text.count("Project Gutenberg's header and licence") == 1
    long_book = BOOK.replace("A hen, sadly, lays.\n", "A hen, sadly, lays.\n" * 20_000)
    assert read("a.txt", long_book, symbols="words") == WORDS * 10_000
    for text in ("Our own words.\n" * 4000 + BOOK, BOOK + "Our own words.\n" * 4000):
        with pytest.raises(InputError, match="more outside Project Gutenberg's"):
            read("a.txt", text, symbols="words")


def test_the_mark_of_a_raw_treebank_file_is_no_word(read):
    assert read("wsj_0001", ".START \n\nHens lay.\n", symbols="words") == ["hens", "lay", "."]


def test_a_dotted_capital_i_is_an_i(read):
    assert read("a.txt", "İki iki I\u0307ki", symbols="words") == ["iki", "iki", "iki", "."]


def test_capitals_are_lowered_as_asked(read, caplog):
    def words(**settings):
        return " ".join(read("a.txt", "Işık ışık İlik", symbols="words", **settings))

    assert words(case="turkish") == "ışık ışık ilik ."
    assert words(case="keep") == "Işık ışık İlik ." and not caplog.text
    assert words() == "işık ışık ilik ." and "give --case turkish" in caplog.text
    with pytest.raises(InputError, match="has no effect on the tokens"):
        read("a.tok", "A b", case="keep")


@pytest.mark.parametrize(
    "words",
    ["母鸡 在 院子 里 下 蛋", "鶏 が 庭 で 卵 を 産む", "แม่ไก่ ออก ไข่ ใน สวน", "gattaca " * 9],
)
def test_text_with_no_spaces_is_not_taken_for_words(read, words):
    assert read("a.txt", words, symbols="words") == [*words.split(), "."]
    joined = (words.replace(" ", "") + "\n") * 2
    with pytest.raises(InputError, match=r"no spaces.*--symbols letters.*--input-format text"):
        read("a.txt", joined, symbols="words")
    assert len(read("a.txt", joined, symbols="words", input_format="text")) == 3
    assert len(read("a.txt", joined, symbols="letters")) > 10
