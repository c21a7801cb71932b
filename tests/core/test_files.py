import gzip
import io
import re

import pytest

from lexcli.core.errors import InputError
from lexcli.core.files import NotText, open_text

TEXTS = ["He’s here.\n", "word,count\ncafé,3\n", "It cost £5 — “twice”.\nAño\n", "1 2 3\n"]


def contents(path, encoding=None):
    with open_text(path, encoding) as stream:
        return stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_one_text(tmp_path, encoding, line_end):
    for text in [*TEXTS, "Plain words go on and on.\n" * 50_000 + TEXTS[2]]:
        data = text.replace("\n", line_end).encode(encoding)
        (tmp_path / "a.txt").write_bytes(data)
        (tmp_path / "a.txt.gz").write_bytes(gzip.compress(data))
        assert contents(tmp_path / "a.txt") == contents(tmp_path / "a.txt.gz") == text


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXTS[2].encode("utf-16"))))
    assert contents("-") == TEXTS[2]


def test_a_named_encoding_wins_and_drops_the_mark(tmp_path):
    (tmp_path / "a").write_bytes("é".encode("utf-8-sig"))
    assert contents(tmp_path / "a", "utf-8") == "é"
    (tmp_path / "a").write_bytes("é".encode("cp437"))
    assert contents(tmp_path / "a", "cp437") == "é"


@pytest.mark.parametrize(
    ("name", "data", "encoding", "message"),
    [
        ("a.txt", bytes(range(256)) * 9, None, "binary"),
        ("a.txt", b"word " * 9000 + b"\xe9", "utf-8", "not utf-8 text"),
        ("a.txt", b"a", "klingon", "not a text encoding"),
        ("a.txt", b"a", "hex", "not a text encoding"),
        ("a.gz", b"plain", None, "gzip"),
        ("a.gz", gzip.compress(b"word " * 9000)[:-9], "utf-8", "gzip"),
    ],
    ids=["binary", "late", "unknown", "not-text", "not-gzip", "cut-gzip"],
)
def test_failures_are_explained(tmp_path, name, data, encoding, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        contents(tmp_path / name, encoding)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "吾輩は猫である。名前はまだ無い。どこで生れたかとんと見当がつかぬ。"),
        ("cp1251", "Все счастливые семьи похожи друг на друга, каждая несчастлива по-своему."),
        ("cp1252", "It cost £5 — “twice” at the café."),
    ],
)
def test_a_legacy_file_is_refused_with_advice_that_works(tmp_path, encoding, text):
    text = "A plain line.\r\n" * 9000 + (text + "\r\n") * 30
    (tmp_path / "a").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match="a, line 9001: ") as refusal:
        contents(tmp_path / "a")
    assert not isinstance(refusal.value, NotText)  # A folder would skip it.
    advised = re.search("encoding='(.*)'", str(refusal.value))[1]
    assert contents(tmp_path / "a", advised) == text.replace("\r", "")


def test_a_stray_byte_is_not_taken_for_another_encoding(tmp_path):
    (tmp_path / "a").write_bytes("café\n".encode() * 20 + b"caf\xe9\n")
    with pytest.raises(InputError, match=r"line 21: .* Mend the line"):
        contents(tmp_path / "a")
