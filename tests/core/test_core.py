import csv
import io
import json
import logging
import math

from hypothesis import given
from hypothesis import strategies as st

import lexcli
from lexcli.core.text import escape_cell, printable, unescape_cell
from lexcli.tables.table import Table
from lexcli.tables.writing import csv_text, json_text


def test_every_public_name_loads():
    assert all(callable(getattr(lexcli, name)) for name in lexcli.__all__)
    assert not logging.getLogger("lexcli").handlers


def test_formulas_are_escaped_and_numbers_are_not():
    assert [escape_cell(text) for text in ("=1+1", "-LRB-", "@x", " +a", "-1.5e3", "'s")] == [
        *("'=1+1", "'-LRB-", "'@x", "' +a", "-1.5e3", "'s")
    ]


@given(
    st.lists(st.text("=+-@', ;\"\t\n\x1b1aé", max_size=5), min_size=1), st.floats(allow_nan=False)
)
def test_any_cell_survives_csv(texts, number):
    table = Table({"text": texts, "number": [number] * len(texts)})
    rows = list(csv.DictReader(io.StringIO("".join(csv_text([table])))))
    assert [unescape_cell(row["text"]) for row in rows] == list(map(printable, texts))
    assert not any(row["text"].lstrip().startswith(("=", "@")) for row in rows)
    assert {float(row["number"]) for row in rows} == {number}


def test_missing_values_and_flags_are_spelled_for_each_format():
    table = Table({"value": [math.nan, None, 1.0], "flag": [True, False, None]})
    assert "".join(csv_text([table])) == "value,flag\n,true\n,false\n1.0,\n"
    rows = json.loads("".join(json_text([table], dict)))["rows"]
    assert [row["value"] for row in rows] == [None, None, 1.0]
