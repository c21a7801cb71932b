import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcli.core.errors import InputError
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings


def numbered(lengths, first=0):
    """Sentences that repeat their own number."""
    return [[number] * length for number, length in enumerate(lengths, first)]


def sentences(corpus):
    text = " ".join(corpus.alphabet[code] for code in corpus.series)
    return [list(map(int, sentence.split())) for sentence in text.split(".")[:-1]]


def draw(*corpora, sample, **options):
    return read_corpora(corpora, CorpusSettings(sample=sample, padding="none"), **options)


lengths = st.lists(st.integers(1, 4), min_size=6, max_size=15)


@given(lengths, lengths, st.integers(6, 12), st.integers(0, 99), st.booleans())
def test_a_sample_is_whole_sentences_in_order(first, second, size, seed, consecutive):
    files = numbered(first), numbered(second, len(first))
    (corpus,) = draw(*files, sample=size, pool=True, seed=seed, consecutive=consecutive)
    drawn = sentences(corpus)
    assert drawn == [each for each in files[0] + files[1] if each in drawn]
    assert size - 4 < corpus.tokens <= size
    numbers = np.array([each[0] for each in drawn])
    gaps = np.diff(numbers) > 1
    opens = np.append(True, np.diff(numbers >= len(first)) | (gaps & consecutive))
    spans = corpus.lengths() + 1
    assert corpus.file_starts.tolist() == (np.cumsum(spans) - spans)[opens].tolist()
    assert not consecutive or gaps.sum() <= 1


def test_every_sentence_is_as_likely():
    drawn = [sentences(draw(numbered([2] * 10), sample=6, seed=seed)[0]) for seed in range(300)]
    assert np.abs(np.bincount(np.ravel(drawn)) / 600 - 0.3).max() < 0.09


def test_a_seed_gives_a_corpus_the_same_sample_in_any_company(caplog):
    small, large = numbered([2] * 5), numbered([2] * 50)
    whole, part = draw(small, large, sample="smallest", seed=1)
    assert sentences(whole) == small
    assert sentences(part) == sentences(draw(large, sample=10, seed=1)[0])
    assert sentences(part) != sentences(draw(large, sample=10, seed=2)[0])
    assert not caplog.text
    draw(small, large, large, sample=None)
    assert caplog.text.count("--sample smallest") == 1


def test_a_sample_that_cannot_be_had_is_refused():
    with pytest.raises(InputError, match="has only 10 symbols"):
        draw(numbered([2] * 5), sample=11)
    with pytest.raises(InputError, match="longer sentences"):
        draw(numbered([50, 2]), sample=10)
    with pytest.raises(InputError, match="or smallest"):
        draw(numbered([2]), sample="largest")
