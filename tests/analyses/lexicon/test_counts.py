import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcli.analyses.lexicon.lexicon import lexicon
from lexcli.core.errors import InputError
from lexcli.core.text import escape_cell


def counted(folder, text, encoding="utf-8", **options):
    path = folder / "counts.csv"
    path.write_bytes(text.encode(encoding))
    rows = lexicon(path, **options).frequencies
    return {row["word"]: row["count"] for row in rows}


@pytest.mark.parametrize(
    "text",
    [
        "word,count\nthe,1200\nNA,7\n",
        "the\t1200\nNA\t7",
        "the,1.200E+03\nNA,7E+00",
        '"word","count"\n"the",1.2e+03\n"NA",7',
        "   1200 the\n      7 NA\n",
        "Wort;Anzahl\r\nthe;1 200\r\n;\r\nNA;7,0\r\n",
        'My words,\n,\nWord,Frequency\nthe,"1,200"\nNA,7\n',
        "# From a corpus, 2024\n1\tthe\t1200\n2\tNA\t7\n",
        "1. the 1200\n2. NA 7\n",
        ",0,1\n0,the,1200\n1,NA,7\n",
        ",Wort,Anzahl\n0,the,1200\n1,NA,7\n",
        '{"word": "the", "count": 1200}\n{"word": "NA", "count": 7}\n',
        "rank,count,word\n1,1000,the\n2,200,the\n3,7,NA\n4,0,unused\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them(tmp_path, text, encoding):
    assert counted(tmp_path, text, encoding) == {"the": 1200, "NA": 7}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,count\na,1\nb,1.000\n", "line 3: the count '1.000'"),
        ("word,count\na,1\nb,0.25\n", "line 3: the count"),
        ("word,count\na,1\nb,-2\n", "line 3: the count"),
        ("a,many\nb,1\nc,\n", "line 3: the count"),
        ("word,count\na,1\nb,1,200\n", "line 3: 3 cells"),
        ("word,count\nb,1,200\n", "line 2: 3 cells"),
        ("word,count\nb,1.2E+07\n", "line 2: the count"),
        ("word,count\n,1\nb,2\n", "line 2: a count has no word"),
        ("0,5\n1,7\n", "could be in column 1 or 2"),
        ("a,b\nc,d\n", "not a table of word counts"),
        ("a,3\nb,4\nTotal,7\n", "line 3: this count is the sum of the others"),
        ("1 a\n2 b\n3 c\n4 d\n5 e\n", "as ranks do"),
        ("id,name\n0,a\n1,b\n2,c\n3,d\n4,e\n", "as ranks do"),
        ("text,stars\nthe hens lay well,5\nno eggs at all,1\n", "texts, not words"),
        ("word,count\na,0\n", "no word with a count"),
        ("", "is empty"),
    ],
)
def test_faults_are_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        counted(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "asked", "options"),
    [
        (
            "Word\tFREQcount\tCDcount\nnull\t1200\t4\nTRUE\t7\t1\n",
            "count_column='freqcount'",
            {"count_column": "freqcount"},
        ),
        ("null NN 1200\nTRUE JJ 7\n", "word_column='1'", {"word_column": "1"}),
        ("word;count\nnull;1.200\nTRUE;7\n", "decimal='comma'", {"decimal": "comma"}),
    ],
)
def test_the_option_that_a_refusal_names_settles_it(tmp_path, text, asked, options):
    with pytest.raises(InputError, match=asked):
        counted(tmp_path, text)
    assert counted(tmp_path, text, **options) == {"null": 1200, "TRUE": 7}


def test_ranked_words_and_counts_alone(tmp_path):
    ranked = counted(tmp_path, '1\tde\t8\n2\t"\t4\n3\tDen Haag\t2\n3\t1999\t2\n')
    assert ranked == {"de": 8, '"': 4, "Den Haag": 2, "1999": 2}
    for text in ("8\n4\n2\n2\n", "count\n8\n4\n2\n2\n", "rank,freq\n1,8\n2,4\n3,2\n4,2\n"):
        assert list(counted(tmp_path, text).values()) == [8, 4, 2, 2]


words = st.text("aé=,;\"'1-", min_size=1, max_size=4)


@given(st.dictionaries(words, st.integers(1, 10**9), min_size=1), st.sampled_from(",;\t"))
def test_any_table_comes_back_as_written(tmp_path_factory, counts, delimiter):
    text = io.StringIO()
    rows = [(escape_cell(word), count) for word, count in counts.items()]
    csv.writer(text, delimiter=delimiter).writerows([("word", "count"), *rows])
    assert counted(tmp_path_factory.getbasetemp(), text.getvalue()) == counts


def test_the_numbers_that_pandas_titles_columns_with_are_no_word(tmp_path):
    with pytest.raises(InputError, match="line 1: these could be data"):
        counted(tmp_path, "0,1\nthe,12\n")
    assert counted(tmp_path, "word,count\n0,1\nthe,12\n") == {"the": 12, "0": 1}


def test_case_is_refused_only_where_it_changes_no_corpus(tmp_path):
    with pytest.raises(InputError, match="applies to running text"):
        counted(tmp_path, "The,2\nthe,12\n", case="lower")
    tagged, messages = [[("The", "DET"), ("the", "DET")]], [[1, 2]]
    rows = lexicon(tagged, messages, case="keep").rows
    assert [(row["case"], row["unique_tokens"]) for row in rows] == [("keep", 2), (None, 2)]
    with pytest.raises(InputError, match="has no effect"):
        lexicon(messages, case="lower")
