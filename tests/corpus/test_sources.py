import gzip
import logging

import pytest

from lexcli.core.errors import InputError
from lexcli.core.progress import Cancelled
from lexcli.corpus.reading import read_corpora, read_onto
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


def test_reading_onto_another_alphabet(save):
    known, other = save("a.tok", "a a b b c"), save("b.tok", "b z")
    (lumped,) = read_corpora([known], CorpusSettings(symbols="words", vocabulary=2))
    assert spelled(read_onto(other, lumped, DEFAULTS)) == "b<other>."
    with pytest.raises(InputError, match="lacks, such as 'z'"):
        read_onto(other, read_corpora([known], DEFAULTS)[0], DEFAULTS)


def test_progress_can_cancel(save):
    def cancel(done, total):
        assert 0 < done < total
        raise Cancelled

    with pytest.raises(Cancelled):
        read_corpora([save("a.tok", "1 2\n" * 10**5)], DEFAULTS, progress=cancel)
