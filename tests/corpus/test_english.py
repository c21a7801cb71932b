import io
import os
import textwrap
import threading
from importlib.resources import files

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.corpora import MissingCorpus, english
from lexcli.core.errors import InputError
from lexcli.corpus.coding import END
from lexcli.corpus.english import models, perceptron, splitting
from lexcli.corpus.english.tagging import Tagger
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.sample import SAMPLE_FILE, format_sample
from lexcli.corpus.settings import CorpusSettings
from lexcli.corpus.spelling import plain

STORY = (
    "Mr. Hale said, \"I don't know -- it's the dog's dinner.\" She left the cafe. "
    "\"Isn't this my stop?!\" They cannot say... We'll wait (for now). "
) * 3

PIECES = ["word", "Dog", "can", "not", "n't", "'s", "'t", "is", "Mr", "U.S", "3", "x", "wanna"]
scraps = st.lists(
    st.sampled_from([*PIECES, *".,:?!\"'()-$`", "--", "''", *" " * 8, ". "]), max_size=25
)


@pytest.fixture(scope="module")
def nltk_models():
    """Tests use NLTK's models wherever it finds them, and never download."""
    if missing := models._missing(io.StringIO()):
        pytest.skip(f"needs NLTK's models: python -m nltk.downloader {' '.join(missing)}")


def tokens_of(sentence):
    entries = splitting.split_entries([sentence])
    tokens = splitting.tokenize(entries)
    return [token for entry in entries for token in tokens[entry]]


@settings(max_examples=600)
@given(scraps)
def test_tokens_are_nltks(pieces):
    sentence = " ".join("".join(pieces).split())
    assert tokens_of(sentence) == nltk.word_tokenize(sentence, preserve_line=True)


@settings(max_examples=300)
@given(scraps)
def test_sentences_are_nltks(nltk_models, pieces):
    text = " ".join("".join(pieces).split())
    assert splitting._punkt().split(text) == nltk.sent_tokenize(text)


@pytest.mark.parametrize("usual", ["state-union", "sherlock"])
def test_tags_are_nltks(nltk_models, usual):
    try:
        path = max(english(usual).rglob("*.txt"))
    except MissingCorpus as missing:
        pytest.skip(str(missing))
    text = " ".join(plain(path.read_text("utf-8", "replace")[:80_000]).split())
    sentences = nltk.sent_tokenize(text)
    assert splitting._punkt().split(text) == sentences
    words = [nltk.word_tokenize(sentence, preserve_line=True) for sentence in sentences]
    tagger = Tagger()
    tokens, tags = tagger.tag(sentences)
    names = list(tagger.tokens)
    ours = [(names[a], tagger.perceptron.tags[b]) for a, b in zip(tokens, tags, strict=True)]
    assert [pair for pair in ours if not pair[0].startswith(END)] == [
        pair for sentence in nltk.pos_tag_sents(words) for pair in sentence
    ]


def test_punctuation_is_dropped_and_sentences_are_closed(nltk_models, read):
    assert read("a.txt", "The dog, sadly, ran [home]! It gave up.")[-5:] == (
        [".", "PRP", "VBD", "other", "."]
    )
    assert len(read("a.txt", "The dog [sadly] ran * home")) == 6


@pytest.mark.parametrize("symbols", ["penn", "words", "letters"])
def test_text_as_people_save_it(nltk_models, read, symbols, request):
    clean = read("a.txt", STORY, symbols=symbols)
    curly = STORY.replace(' "', " “").replace('"', "”").replace("'", "’").replace("--", "—")
    curly = curly.replace("...", "…")
    saved = [
        *(curly.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        *(STORY.replace(" ", space) for space in "\u00a0\u2009\u202f\t"),
        *("\r\n".join(textwrap.wrap(STORY, width, break_on_hyphens=False)) for width in (9, 30)),
    ]
    for contents in saved:
        assert read("a.txt", contents, symbols=symbols) == clean
    request.getfixturevalue("tiny_blocks")
    assert read("a.txt", STORY, symbols=symbols) == clean


def test_limits(nltk_models, read):
    with pytest.raises(InputError, match="line 2: a word is over the limit"):
        read("a.txt", "The word is\n" + "a" * 10_001, input_format="text")
    with pytest.raises(InputError, match="a sentence is over the limit"):
        read("a.txt", "the dog " * 130_000)


def test_the_sample_is_current(shared):
    (fresh,) = read_corpora([shared / "data/state-union"], CorpusSettings())
    assert format_sample(fresh) == files("lexcli.corpus").joinpath(SAMPLE_FILE).read_bytes()
    (sample,) = read_corpora([], CorpusSettings())
    assert (sample.alphabet, sample.end) == (fresh.alphabet, fresh.end)
    assert sample.series.tolist() == fresh.series.tolist()
    assert sample.file_starts.tolist() == fresh.file_starts.tolist()


@pytest.fixture
def downloader(monkeypatch, tmp_path):
    """A stand-in for NLTK's downloader, on a machine with no models."""

    class Downloader:
        def packages(self):
            return []

        def download(self, packages, **options):
            for package in packages:
                (tmp_path / models._PACKAGES[package]).mkdir(parents=True)

    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(models, "Downloader", Downloader)
    return Downloader


def test_models_are_fetched_once_with_a_note(downloader, caplog):
    assert models.load_model(lambda: 1) == models.load_model(lambda: 1) == 1
    assert caplog.text.count("Fetching") == 1


@pytest.mark.parametrize("silent", [False, True])
def test_offline_the_error_says_what_to_get_and_where(downloader, monkeypatch, silent):
    over = threading.Event()

    def fail(self):
        over.wait(60 * silent)
        raise OSError

    downloader.packages = fail
    monkeypatch.setattr(models, "_ANSWER_SECONDS", 0.05)
    with pytest.raises(InputError, match=r"punkt_tab averaged_perceptron_tagger_eng.*NLTK_DATA"):
        models.load_model(lambda: 1)
    over.set()


@pytest.mark.parametrize("step", ["packages", "download"])
def test_nltks_reason_for_a_refusal_is_passed_on(downloader, step):
    def refuse(self, *packages, **options):
        raise PermissionError("It is not safe. " * 30 + "Opt in with NLTK_ALLOW_PROXIED_URLOPEN=1.")

    setattr(downloader, step, refuse)
    with pytest.raises(InputError, match=r"It is not safe.*NLTK_ALLOW_PROXIED_URLOPEN=1"):
        models.load_model(lambda: 1)


def test_a_feature_that_nltk_renames_stops_the_tagger():
    tagger = nltk.tag.PerceptronTagger(load=False)
    tagger.train([[("a", "DT"), ("hen", "NN"), ("lays", "VB")]], nr_iter=2)
    perceptron._check_features(tagger)
    weights = tagger.model.weights
    tagger.model.weights = {name.replace("pref1", "prefix"): row for name, row in weights.items()}
    with pytest.raises(InputError, match=r"other features.*i pref"):
        perceptron.Perceptron(tagger)
    tagger.model.weights, features = weights, tagger._get_features
    tagger._get_features = lambda *given: {*features(*given), "i shape Xx"}
    with pytest.raises(InputError, match="i shape"):
        perceptron.Perceptron(tagger)


def test_one_short_odd_file_does_not_stop_english(nltk_models, tmp_path, caplog):
    spanish = "El perro come pan en la casa. "
    (tmp_path / "a.txt").write_text(spanish)
    (tmp_path / "b.txt").write_text(STORY)
    assert len(read_corpora([tmp_path], CorpusSettings())[0].file_starts) == 2
    assert "a.txt" in caplog.text
    for copies in (30, 300):
        (tmp_path / "a.txt").write_text(spanish * copies)
        with pytest.raises(InputError, match=r"a.txt does not look like.*--input-format text"):
            read_corpora([tmp_path], CorpusSettings())
    assert read_corpora([tmp_path], CorpusSettings(input_format="text"))[0].tokens > 2100


@pytest.mark.skipif(os.name != "posix", reason="NLTK checks permissions only there")
def test_a_folder_that_nltk_distrusts_is_named_with_the_remedy(downloader, tmp_path):
    tmp_path.chmod(0o775)
    with pytest.raises(InputError, match=r"will not read data.*chmod go-w"):
        models.load_model(lambda: 1)
