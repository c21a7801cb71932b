import csv
import io
import json
import logging
import math
import os
import resource
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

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


def test_the_compile_cache_is_announced_reused_and_never_stale(tmp_path):
    package = tmp_path / "lexcli"
    shutil.copytree(Path(lexcli.__file__).parent / "core", package / "core")
    (package / "__init__.py").touch()
    (package / "demo").mkdir()
    (package / "demo" / "outer.py").write_text(
        "from lexcli.core.kernels import kernel\nfrom lexcli.demo.inner import inner\n"
        "@kernel\ndef outer():\n    return inner()\n"
    )

    def run(value, cache, **options):
        (package / "demo" / "inner.py").write_text(
            f"from lexcli.core.kernels import step\n@step\ndef inner():\n    return {value}\n"
        )
        script = "import logging, sys; logging.basicConfig(level='INFO', stream=sys.stdout)\n"
        script += "from lexcli.demo.outer import outer; print(outer())"
        place = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(cache)}}
        return subprocess.check_output(
            [sys.executable, "-Bc", script], text=True, **place | options
        )

    assert "Compiling" in run(1, tmp_path / "cache")
    assert run(1, tmp_path / "cache") == "1\n"
    assert run(2, tmp_path / "cache").endswith("\n2\n")
    full_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100))
    assert run(4, tmp_path / "cache", preexec_fn=full_disk).endswith("\n4\n")
    # A file in a folder's place stops even the superuser from writing there.
    (package / "__pycache__").touch()
    assert run(3, package / "__init__.py").endswith("to compile only once.\n3\n")
