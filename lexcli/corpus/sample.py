"""The corpus that ships with lexcli: word classes only, with no words."""

from importlib.resources import files

import numpy as np

from lexcli.core.errors import SettingError
from lexcli.core.progress import notes
from lexcli.corpus.series import Corpus
from lexcli.corpus.tagsets import TAGSETS

SAMPLE_NAME = "state-union"
SAMPLE_SOURCE = (
    "the Penn classes of the US State of the Union addresses, 1997-2006 "
    "(public domain; from NLTK's state_union corpus)"
)
SAMPLE_FILE = "sample.txt"

# The file has a line for each address, and a character for each class, counting from this one.
_FIRST_CHARACTER = ord("A")


def load_sample(symbols: str | None = None) -> Corpus:
    if symbols not in (None, "penn"):
        raise SettingError(
            "symbols", f"the sample has only penn classes: give a corpus for {symbols}"
        )
    notes.info(f"No corpus given, so using the sample: {SAMPLE_SOURCE}.")
    lines = files("lexcli.corpus").joinpath(SAMPLE_FILE).read_bytes().splitlines()[1:]
    series = np.frombuffer(b"".join(lines), dtype=np.uint8) - np.uint8(_FIRST_CHARACTER)
    alphabet = (*TAGSETS["penn"].classes, ".")
    starts = np.cumsum([0, *map(len, lines[:-1])])
    return Corpus(SAMPLE_NAME, "penn", alphabet, series, len(alphabet) - 1, starts)


def format_sample(corpus: Corpus) -> bytes:
    """The contents of the sample's file, for a corpus of Penn classes."""
    parts = np.split(corpus.series + _FIRST_CHARACTER, corpus.file_starts[1:])
    heading = f"# Made by scripts/make_sample.py: {SAMPLE_SOURCE}.".encode()
    return b"\n".join([heading, *(part.tobytes() for part in parts), b""])
