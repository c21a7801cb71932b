import numpy as np
import pytest

from lexcli.core.errors import InputError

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
