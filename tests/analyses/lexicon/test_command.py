import csv
import json
from pathlib import Path

PADDED = "1 2 0 0\n2 1 3 0\n3 0 0 0\n1 1 0 0\n"


def rows(result):
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(result.stdout.splitlines()))


def test_a_row_per_corpus_with_every_word_counted(cli):
    Path("a.txt").write_text(" ".join(f"The w{n} ran." for n in range(3000)))
    Path("b.csv").write_text("word,count\na,2\nb,2\n")
    text, table = rows(cli("lexicon", "a.txt", "b.csv"))
    assert (text["tokens"], text["lines"], text["unique_tokens"]) == ("9000", "3000", "3002")
    assert (table["corpus"], table["entropy"], table["lines"]) == ("b.csv", "1.0", "")


def test_padding_is_asked_about_and_removed_only_when_named(cli):
    piped = ["lexicon", "-", "--input-format", "tokens"]
    assert "--end-token 0" in cli(*piped, stdin=PADDED).stderr
    kept = cli(*piped, "--padding", "none", stdin=PADDED)
    assert (rows(kept)[0]["tokens"], rows(kept)[0]["apparent_padding"]) == ("16", "0")
    assert rows(cli(*piped, "--padding", 0, stdin=PADDED))[0]["tokens"] == "8"
    assert not kept.stderr


def test_a_rows_seed_gives_it_again(cli):
    Path("a.tok").write_text(PADDED.replace(" 0", "") * 9)
    first = rows(cli("lexicon", "a.tok", "--fit", "--size", 8))
    assert rows(cli("lexicon", "a.tok", "--fit", "--size", 8, "--seed", first[0]["seed"])) == first


def test_the_fit_is_drawn_and_judged(cli):
    Path("a.csv").write_text("".join(f"w{rank},{3000 // rank}\n" for rank in range(1, 65)))
    held = ["--fit", "--iterations", 20, "--seed", 1]
    shown = cli("lexicon", "a.csv", *held, "--format", "table", "--figure", "a.svg").stdout
    words = " ".join(shown.split())
    assert "95% of FiLex's lexicons" in words
    assert "α = 0.001, S = 64 and N = 20 held" in words
    assert "would hardly make" in words
    assert "<svg" in Path("a.svg").read_text()


def test_an_open_interval_is_valid_json(cli):
    Path("a.csv").write_text("a,5\nb,4\nc,6\n")
    result = cli("lexicon", "a.csv", "--fit", "--iterations", 9, "--seed", 1, "--format", "json")
    assert json.loads(result.stdout)["rows"][0]["beta_high"] is None


def test_frequencies_stay_text_and_read_back(cli):
    Path("a.tok").write_text("=SUM(A1) \x1b[31m [b] =SUM(A1)\n")
    assert cli("lexicon", "a.tok", "--frequencies", "-o", "words.csv").exit_code == 0
    written = Path("words.csv").read_text()
    assert "'=SUM(A1),2" in written
    assert "\x1b" not in written
    assert rows(cli("lexicon", "words.csv"))[0]["entropy"] == "1.5"


def test_refusals(cli):
    Path("tables").mkdir()
    Path("tables/a.csv").write_text("a,1\nb,2\n")
    for arguments, message in (
        (["tables", "--size", 9], "--size: matters only"),
        (["tables", "-o", "tables/a.csv", "--overwrite"], "is an input"),
        (["missing.txt"], "no file or folder missing.txt"),
    ):
        result = cli("lexicon", *arguments)
        assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_table_that_an_input_folder_links_to_is_never_replaced(cli, tmp_path):
    table = tmp_path / "counts.csv"
    table.write_text("word,count\na,3\nb,1\n")
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "link.csv").symlink_to(table)
    result = cli("lexicon", "tables", "-o", "counts.csv", "--overwrite")
    assert (result.exit_code, table.read_text()) == (2, "word,count\na,3\nb,1\n")
