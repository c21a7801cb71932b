import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcli.core.errors import InputError
from lexcli.tables.reading import read_sheet
from lexcli.tables.settings import TableSettings
from lexcli.tables.table import Table

ROWS = [{"name": "a b", "size": 8, "score": 0.5}, {"name": "007", "size": 1024, "score": 2.718}]


@pytest.fixture
def read(tmp_path):
    def read(text, header=True, **settings):
        (tmp_path / "table").write_bytes(text.encode())
        return read_sheet(tmp_path / "table", TableSettings.of(settings), header=header)

    return read


def assert_is_the_table(sheet):
    assert sheet.texts("name") == ["a b", "007"]
    assert sheet.numbers("size").tolist() == [8, 1024]
    assert sheet.numbers("score").tolist() == [0.5, 2.718]


@pytest.mark.parametrize(
    "text",
    [
        "name,size,score\na b,8,0.5\n007,1024,2.718",
        "Name;Size;Score\r\na b;8;0,5\r\n007;1 024;2,718\r\n",
        "sep=|\nname|size|score\na b|8|50%\n007|1'024|2.718\n",
        'name size  score\n"a b"  8 .5\n  007\t1024 2.718\n',
        '"","name","size","score"\n"1", "a b" ,8,0.5\n"2","007","1,024.0",2.718\n',
        'name,size,score,notes\n"a\nb",8,5e-1,"one\n# two"\n007,1024,2.718,5" disk\n',
        '#{"t": 1, "env": 2, "n": 3}\nname,size,score\n# 1, 2, 3\na b,8,0.5\n#\n007,1024,2.718\n',
        "Runs\nOn,2024\n\nname,size,score,\na b,8,0.5\n,,\nNAME,size,score\n007,1024,2.718,,\n",
        "\n".join(map(json.dumps, ROWS)),
        "# a log\n" + "\n\n".join(map(json.dumps, ROWS)),
        json.dumps(ROWS, indent=2),
        json.dumps({"rows": ROWS, "summary": []}),
    ],
)
def test_every_way_of_saving_gives_one_table(read, text):
    assert_is_the_table(read(text))


@pytest.mark.parametrize(
    "make",
    [
        list,
        Table.from_rows,
        pd.DataFrame,
        pl.DataFrame,
        lambda rows: pd.DataFrame(rows).set_index("name").convert_dtypes(),
        lambda rows: {name: np.array([row[name] for row in rows]) for name in rows[0]},
    ],
)
def test_tables_in_python(make):
    assert_is_the_table(read_sheet(make(ROWS)))


def test_a_gzipped_file(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(pd.DataFrame(ROWS).to_csv().encode()))
    assert_is_the_table(read_sheet(tmp_path / "a.csv.gz"))


def test_json_values_come_as_they_are_and_late_members_are_kept(read):
    sheet = read('{"m": [1, 2], "n": {"a": true}}\n{"m": "1 2", "late": NaN}\n')
    assert (sheet.values("m"), sheet.values("n")) == ([[1, 2], "1 2"], [{"a": True}, None])
    flat = read('{"a": 1}\n' * 500 + '{"a": 1.5, "b": 2}\n')
    assert (flat.numbers("a")[-1], flat.numbers("b")[-1]) == (1.5, 2)
    assert read('{"a": 1}\n' * 500 + '{"b": 2}\n').columns == ["a", "b"]


@pytest.mark.parametrize(
    "late",
    [
        {"a": 1.5, "b": 2},
        {"c": 3, "d": 4},
        {"c": float("nan"), "b": 'said ": NaN}'},
        {"a": float("inf"), "b": -float("inf"), "c": 'said ": Infinity}'},
        {"a": 10**30, "on": True, "at": "12:00"},
        {"a": "high", "layers": [64, 64], "net": {"kind": "gru"}},
    ],
)
def test_an_uneven_log_is_read_alike_by_polars_and_by_json(tmp_path, late):
    rows = [{"a": 1, "b": 2}] * 5000 + [late]
    path = tmp_path / "log"
    for gap in ("\n", "\n\n"):
        path.write_text(gap.join(map(json.dumps, rows)))
        quick, plain = read_sheet(path, flat=True), read_sheet(rows)
        assert quick.columns == plain.columns and quick.lines[-1] == 5000 * len(gap) + 1
        assert all(quick.texts(name) == plain.texts(name) for name in plain.columns)


@pytest.mark.parametrize(
    ("late", "is_typed"),
    [
        ('9,"a, b",NA,nan', True),
        ("9,,,-inf\r", True),
        ("9,b,1.5,2", False),
        ("9,b,008,2", False),
        ('9,b,1,"2,5"', False),
        ("9, b ,1,2", False),
        ('9,"b\nc",1,2', False),
        ("# a comment", False),
        (",name,size,score", False),
        (",,,", False),
    ],
)
def test_a_large_file_is_read_alike_as_numbers_and_as_text(tmp_path, monkeypatch, late, is_typed):
    monkeypatch.setattr("lexcli.tables.typed.LEAST_BYTES", 100)
    monkeypatch.setattr("lexcli.tables.typed._BLOCK_BYTES", 50_000)
    path = tmp_path / "runs[1].csv"
    rows = "0,007,8,0.25\n" * 20_000
    path.write_bytes(f",Name,size,score\n{rows}{late}\n0,007,8,1\n".encode())
    quick, plain = read_sheet(path, flat=True), read_sheet(path)
    assert quick.cells["score"].dtype.is_numeric() == is_typed
    assert (quick.columns, quick.texts("name")) == (plain.columns, plain.texts("name"))
    assert (quick.lines == plain.lines).all()
    for name in ("size", "score"):
        np.testing.assert_array_equal(quick.numbers(name), plain.numbers(name))


def test_typed_numbers_still_show_that_a_comma_is_no_decimal_mark(tmp_path):
    (tmp_path / "runs.csv").write_text("net,loss\n" + '"64,64",0.25\n' * 10**5)
    assert read_sheet(tmp_path / "runs.csv", flat=True).holds_names("net")


def test_a_table_of_text_alone_keeps_its_first_row(read):
    sheet = read("Objects,,\n,colour,shape\nfirst,red,box\nsecond,blue,ball\n")
    assert (sheet.columns, sheet.texts("colour")) == (["colour", "shape"], ["red", "blue"])


def test_a_row_may_start_with_a_hash(read):
    sheet = read('# words\n#\t5\n#tag\t4\n"\t3\nso\t2\n"\t1\n', header=False)
    assert sheet.texts("1") == ["#", "#tag", '"', "so", '"']


@given(
    st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=8),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), (",", ",")]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_numbers_survive_any_separator_and_decimal_mark(tmp_path_factory, values, marks, encoding):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    values = [*values, 0.5]
    with path.open("w", encoding=encoding, newline="") as file:
        rows = [["run", repr(value).replace(".", marks[1])] for value in values]
        csv.writer(file, delimiter=marks[0]).writerows([["name", "value"], *rows])
    assert read_sheet(path).numbers("value").tolist() == values


@given(st.lists(st.text('a,;"\t|é', min_size=1).map("x{}y".format), min_size=1, max_size=6))
def test_text_comes_back_as_the_csv_module_wrote_it(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "texts.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "row"), *((t, n) for n, t in enumerate(texts))])
    assert read_sheet(path).texts("text") == texts


def test_another_column_does_not_decide_the_decimal_mark(read):
    assert read('net,y\n"64,64",2.718\n"64,64",4\n').numbers("y").tolist() == [2.718, 4]


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("net;y\n64,64;2.718\n", 2.718, 2718),
        ("net\ty\n0,5\t2.718\n", 2.718, 2718),
        ("lr;y\n0.5;2,718\n", 2718, 2.718),
        ('size,y\n8,"2,718"\n', 2718, 2.718),
        ('lr,y\n0.5,"2,718"\n', 2718, 2.718),
        ('\n{"lr": "0.5", "y": "2,718"}\n', 2718, 2.718),
    ],
)
def test_a_doubtful_number_is_refused_until_the_mark_is_named(read, text, with_point, with_comma):
    with pytest.raises(InputError, match=r"line 2: .* decimal='point' or decimal='comma'"):
        read(text).numbers("y")
    assert read(text, decimal="point").numbers("y").tolist() == [with_point]
    assert read(text, decimal=",").numbers("y").tolist() == [with_comma]


def test_a_named_delimiter_wins(read):
    text = "a|b,y\n1|2,3\n"
    assert read(text).columns == ["a", "b,y"]
    assert read(text, delimiter="comma").columns == ["a|b", "y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# only this\n", "is empty"),
        ("x,x\n1,2\n", "line 1: two columns are named x"),
        ('x,y\n"a\nb",1\n\n# c\nd,high\n', "line 6: 'high' in column y"),
        ("x,y\n" + "1,2\n" * 300 + "1,2,,3\n", "line 302: 4 cells"),
        ('x,y\n1,2\n"3,4\n5,6\n', "line 3: .* stray quote"),
        ('{"y": 1}\n{"y": 2\n{"y": 3}\n', "line 2: this is no JSON object"),
        ('Namespace(lr=1, n=2)\n{"y": 1, "z": 2}\n{"y": 2}\n', "line 1: this is no JSON object"),
        ('{"y": 1}\n[2]\n', "line 2: this is no JSON object"),
        ('{"y": 1}\n\n{"y": "high"}\n', "line 3: 'high' in column y"),
        ("x,y\n1,\0\n", "binary"),
    ],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text).numbers("y")


def test_a_legacy_file_needs_its_encoding(tmp_path):
    path = Path(tmp_path / "old.csv")
    path.write_bytes("name,y\nŁódź,1\n".encode("iso-8859-2"))
    with pytest.raises(InputError, match=r"line 2: .*encoding="):
        read_sheet(path)
    assert read_sheet(path, TableSettings(encoding="iso-8859-2")).texts("name") == ["Łódź"]
