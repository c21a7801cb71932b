import gzip
import logging
import re
import shlex

import pytest

from lexcli.core.errors import InputError
from lexcli.core.progress import Cancelled
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings

DEFAULTS = CorpusSettings()


@pytest.fixture
def save(tmp_path):
    def save(name, contents):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return save


def spelled(corpus):
    return "".join(corpus.alphabet[code] for code in corpus.series)


def test_a_folder_is_one_corpus_and_names_what_it_skips(tmp_path, save, caplog):
    caplog.set_level(logging.INFO, "lexcli")
    save("a.tok", "1 2 0" + " " * 300)
    save("sub/b.tok.gz", gzip.compress(b"3 4"))
    skipped = ["README.txt", "LICENSE", ".hidden.tok", "stats.xml", "results.csv"]
    for name in skipped:
        save(name, "9 9")
    save("empty.tok", "")
    save("binary.tok", bytes(range(256)))
    (corpus,) = read_corpora([tmp_path], CorpusSettings(padding="0"))
    assert (spelled(corpus), corpus.file_starts.tolist()) == ("12.34.", [0, 3])
    assert all(name in caplog.text for name in [*skipped, "empty.tok", "binary.tok"])


def test_mixed_formats_are_refused_until_narrowed(tmp_path, save):
    save("a.tok", "1 2")
    save("b.jsonl", "[3, 4]")
    with pytest.raises(InputError, match=r"mixes formats.*--include"):
        read_corpora([tmp_path], DEFAULTS)
    assert spelled(read_corpora([tmp_path], CorpusSettings(include="*.jsonl"))[0]) == "34."
    with pytest.raises(InputError, match="no corpus files that match"):
        read_corpora([tmp_path], CorpusSettings(include="*.x"))


def test_each_argument_is_a_corpus_unless_pooled(save):
    paths = [save("x/corpus.tok", "1 2"), save("y/corpus.tok", "2 3"), save("z.jsonl", "[4, 1]")]
    assert [c.name for c in read_corpora(paths, DEFAULTS)] == [*map(str, paths[:2]), "z.jsonl"]
    (pooled,) = read_corpora(paths, DEFAULTS, pool=True)
    assert (spelled(pooled), pooled.file_starts.tolist()) == ("12.23.41.", [0, 3, 6])


def test_progress_can_cancel(save):
    def cancel(done, total):
        assert 0 < done < total
        raise Cancelled

    with pytest.raises(Cancelled):
        read_corpora([save("a.tok", "1 2\n" * 10**5)], DEFAULTS, progress=cancel)


@pytest.mark.parametrize("command", ["lexicon", "grammar"])
def test_a_folders_index_is_not_taken_for_its_corpus(cli, save, command):
    for name in ("ca01", "ca02", "cb01"):
        save(f"brown/{name}", "A/DT hen/NN lays/VBZ ./.\n")
    save("brown/topics.txt", "the first is on hens\n")
    save("brown/README", "Long papers are no rival. " * 99)
    refused = cli(command, "brown")
    assert refused.exit_code == 2
    advice = re.search("the first with (.*), or", refused.stderr)[1].replace(" and ", " ")
    followed = cli(command, "brown", *shlex.split(advice), "--summary")
    assert re.search(r"brown,(9,3,|penn,34,9,)", followed.stdout)
    assert followed.stderr.count("Skipped") == 1


def test_nltks_list_of_categories_is_no_part_of_a_corpus(tmp_path, save):
    save("ca01", "a b")
    for listed, expected in (("ca01 news\n", "ab."), ("c d\n", "ab.cd.")):
        save("cats.txt", listed)
        (corpus,) = read_corpora([tmp_path / "ca*"], CorpusSettings(input_format="tokens"))
        assert spelled(corpus) == expected


def test_a_pattern_is_one_corpus(tmp_path, save):
    for name, text in {"a1.tok": "1 2", "a2.tok": "3 4", "b.tok": "5 6", "[b].tok": "7 8"}.items():
        save(name, text)
    corpora = read_corpora([tmp_path / "a*", tmp_path / "[b].tok"], DEFAULTS)
    assert [spelled(corpus) for corpus in corpora] == ["12.34.", "78."]
    assert corpora[0].file_starts.tolist() == [0, 3]
    with pytest.raises(InputError, match="no file or folder matches"):
        read_corpora([tmp_path / "z*"], DEFAULTS)


def test_corpora_have_names_of_their_own():
    def names(**options):
        return [each.name for each in read_corpora([[[1, 2]], [[2, 1]]], DEFAULTS, **options)]

    assert names() == ["messages 1", "messages 2"]
    assert names(label=["old", "new"]) == ["old", "new"]
    assert names(label="both", pool=True) == ["both"]
    for label in ("one", ["same", "same"], ["a", " "]):
        with pytest.raises(InputError, match="label: "):
            names(label=label)


@pytest.mark.parametrize(
    "unused",
    [{"padding": "0"}, {"end_token": "0"}, {"word_column": 1}, {"tag_column": 2}, {"include": "*"}],
    ids=str,
)
def test_no_setting_is_ignored(save, unused):
    for corpora in ([save("a.pos", "a/DT hen/NN")], []):
        with pytest.raises(InputError, match=f"{next(iter(unused))}: applies to"):
            read_corpora(corpora, CorpusSettings(**unused))


def test_a_vocabulary_lumps_tags_and_tokens_too(read):
    assert read("a.pos", "a/DT b/NN c/NN d/VB", vocabulary=1) == [
        "<other>",
        "NN",
        "NN",
        "<other>",
        ".",
    ]
    assert len(set(read("a.tok", " ".join(map(str, range(2500))), vocabulary=9))) == 11
