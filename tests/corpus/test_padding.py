import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcli.core.errors import InputError
from lexcli.corpus.reading import read_corpora, read_messages
from lexcli.corpus.series import Unpadded
from lexcli.corpus.settings import CorpusSettings, MessageSettings

MESSAGES = ["12", "213", "3", "31", "2", "1232"]
CLEAN = list(".".join(MESSAGES) + ".")


def lines(messages):
    return "\n".join(map(" ".join, messages))


@pytest.mark.parametrize(
    ("dress", "named"),
    [
        (lambda message: message.ljust(4, "0"), "0"),
        (lambda message: message.rjust(4, "0"), "0"),
        (lambda message: (message + "9").ljust(5, "0"), "9,0"),
    ],
    ids=["right", "left", "end-token"],
)
def test_apparent_padding_must_be_named(read, dress, named):
    text = lines(map(dress, MESSAGES))
    with pytest.raises(InputError, match=f"--padding {named}, .*--padding none"):
        read("a.tok", text)
    assert read("a.tok", text, padding=named) == CLEAN
    assert "0" in read("a.tok", text, padding="none")


def test_an_end_token_is_pointed_out(read, caplog):
    assert "9" in read("a.tok", lines(message + "9" for message in MESSAGES))
    assert "'9' seems to end every message" in caplog.text


def test_ordinary_languages_are_not_taken_for_padded(read, caplog):
    random = np.random.default_rng(0).integers(4, size=(200, 5)).astype(str)
    assert len(read("a.tok", lines(random))) == 1200
    assert len(read("a.tok", lines(["122", "133", "144"] * 9))) == 108
    assert not caplog.text


def test_a_named_token_stays_within_messages(read, caplog):
    assert read("a.tok", lines(["01020", "000"]), padding="0") == list("0102..")
    assert "within messages" in caplog.text


WITH_JUNK = ["120319", "120119", "204439", "200319"]


def test_what_follows_an_end_token_must_be_asked_about(read):
    text = lines(message.replace("9", "0") for message in WITH_JUNK)
    for unsettled in ({}, {"padding": "0"}, {"end_token": "7"}):
        with pytest.raises(InputError, match=r"--end-token 0, .*--end-token none"):
            read("a.tok", text, **unsettled)
    assert read("a.tok", text, end_token=0) == list("12.12.2.2.")
    assert len(read("a.tok", text, end_token="none")) == 28


@given(st.lists(st.text("012", max_size=6), max_size=9))
def test_a_message_is_cut_at_its_first_end_token(read, messages):
    messages = ["120", *messages]
    text = "\n".join(json.dumps(list(message)) for message in messages)
    expected = "".join(message.partition("0")[0] + "." for message in messages)
    assert read("a.jsonl", text, end_token="0", padding="none") == list(expected)


@pytest.mark.parametrize(
    "messages",
    [["535"] * 9, ["515", "525", "555"], ["155", "515", "551"], ["155", "5155", "25"], ["5"] * 9],
    ids=["one-message", "also-first", "ends-vary", "lengths-vary", "single-tokens"],
)
def test_a_common_last_token_alone_is_no_evidence(read, messages):
    assert read("a.tok", lines(messages)) == list(".".join(messages) + ".")


def test_agents_that_settle_on_a_symbol_are_not_stopped(read, caplog):
    habits = ["1222", "2111", "3122", "1311", "2133", "3211", "2313", "1232"] * 2
    settled = ["1xxx", "21xx", "32xx", "231x", "13xx"] * 2
    assert "0" in read("a.tok", lines(habits + settled).replace("x", "0"))
    assert "--padding 0" in caplog.text
    assert "2" in read("a.tok", lines(habits + settled * 3).replace("2", "7").replace("x", "2"))
    with pytest.raises(InputError, match="--padding 0"):
        read("a.tok", lines(habits + settled * 3).replace("x", "0"))


def test_messages_that_say_they_are_unpadded_are_not_questioned(read, caplog):
    messages = [[3, 0, 0], [1, 2, 0], [2, 0, 0]] * 9

    def saved(padded):
        return "\n".join(json.dumps({"message": each, "padded": padded}) for each in messages)

    assert len(read("a.jsonl", saved(False))) == 27 * 4
    assert read_messages(Unpadded(messages), MessageSettings(), "").tokens == 81
    assert read_corpora([Unpadded(messages)] * 2, CorpusSettings(), pool=True)[0].tokens == 162
    assert not caplog.text
    assert len(read("a.jsonl", saved(False), padding="0")) == 27 + 36
    with pytest.raises(InputError, match="--end-token"):
        read("a.jsonl", saved(True))
    with pytest.raises(InputError, match="--end-token"):
        read_corpora([Unpadded(messages), messages], CorpusSettings(), pool=True)


def test_a_lone_minus_one_is_padding_only_if_always_last(read):
    with pytest.raises(InputError, match="--padding -1"):
        read("a.tok", "1 5\n2 -1\n3 6\n4 -1\n" * 30)
    assert "-1" in read("a.tok", "1 -1\n-1 1\n" * 30)


@pytest.mark.parametrize(
    ("text", "noted"), [("1 0 2\n1 2 1\n2 1 2", True), ("0 0\n1 0\n1 2", False)]
)
def test_an_end_token_that_most_messages_lack_gets_a_note(read, caplog, text, noted):
    read("a.tok", text, end_token="0")
    assert ("67% of the messages have no '0'" in caplog.text) == noted
    assert bool(caplog.text) == noted
