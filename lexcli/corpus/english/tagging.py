"""From blocks of raw English to the codes of its tags."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice

import numpy as np

from lexcli.corpus.blocks import Block
from lexcli.corpus.coding import END, BadEntry, Coder, Inventory
from lexcli.corpus.english.perceptron import BOUNDARY, DESCRIPTION_LENGTH, load_perceptron
from lexcli.corpus.english.splitting import split_entries, split_sentences, tokenize
from lexcli.corpus.series import Codes
from lexcli.corpus.tagsets import is_punctuation

_DROPPED = -1

# The tagger was trained with few of these, and takes them for nouns or verbs.
_MARKS = '[]{}<>()*_-.,:;!?`"|/\\~^¡¿•·'


class Tagger:
    """Tags sentences, remembering what it has worked out about each token."""

    def __init__(self) -> None:
        self.perceptron = load_perceptron()
        self.tokens = Inventory()
        self._new_entries: dict[str, list[str]] = {}
        self._coder = Coder(self.tokens, self._spell)
        self._descriptions = array("i")
        self._marks = array("b")

    def tag(self, sentences: Iterable[str]) -> tuple[Codes, Codes]:
        """The code of each token and of its tag, with a BOUNDARY around each sentence."""
        entries = [END + END, *split_entries(sentences)]  # An empty sentence gives the opening.
        self._new_entries = tokenize(filterfalse(self._coder.__contains__, set(entries)))
        tokens = self._coder.encode(entries)
        unseen = list(islice(reversed(self.tokens), len(self.tokens) - len(self._marks)))
        for token in reversed(unseen):
            self._descriptions.extend(self.perceptron.describe(token))
            self._marks.append(not token.strip(_MARKS))
        table = np.frombuffer(self._descriptions, np.intc).reshape(-1, DESCRIPTION_LENGTH)
        return tokens, self.perceptron.tag(tokens, table)

    def read(self, blocks: Iterable[Block], inventory: Inventory) -> Iterator[Codes]:
        """The codes of the words' Penn tags, leaving out punctuation."""
        codes = np.array(
            [
                _DROPPED if is_punctuation(tag) or tag.startswith("-START") else inventory[tag]
                for tag in self.perceptron.tags
            ]
        )
        for block, sentences in split_sentences(blocks):
            try:
                tokens, tags = self.tag(sentences)
            except BadEntry as fault:
                raise block.error(0, str(fault)) from None
            found = codes[tags[~np.frombuffer(self._marks, np.bool_)[tokens]]]
            yield found[found != _DROPPED]

    def _spell(self, entry: str) -> list[str]:
        tokens = self._new_entries[entry]
        return [*tokens, *BOUNDARY] if entry.endswith(END) else tokens
