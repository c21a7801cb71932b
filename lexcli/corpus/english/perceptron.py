"""NLTK's averaged perceptron, with its weights in arrays and its loop compiled.

A tag's score is the sum of the weights of a token's features. We add them in NLTK's order and
precision, so that even ties fall the same way.
"""

import json
import re
from functools import cache
from itertools import chain

import nltk
import numpy as np
from nltk.tag import PerceptronTagger

from lexcli.core.arrays import Floats
from lexcli.core.errors import InputError
from lexcli.core.kernels import kernel
from lexcli.corpus.coding import END
from lexcli.corpus.english.models import TAGGER_FOLDER, load_model
from lexcli.corpus.series import Codes

# The made-up words that NLTK sees after one sentence and before the next, with their tags.
_BOUNDARY_TAGS = {"-END-": END, "-END2-": END, "-START-": "-START2-", "-START2-": "-START-"}
BOUNDARY = tuple(END + word for word in _BOUNDARY_TAGS)

# The columns of a token's description: its tag if that is certain, its place in `tag_and_word`, and
# the rows of weights that it gives to itself and to its neighbours.
_CERTAIN, _PAIRED, _SUFFIX, _INITIAL, _WORD = range(5)
_AS_LAST, _SUFFIX_AS_LAST, _AS_SECOND_LAST, _AS_NEXT, _SUFFIX_AS_NEXT, _AS_SECOND_NEXT = range(
    5, 11
)
DESCRIPTION_LENGTH = 11
_UNCERTAIN = -1
_TAG_AND_WORD = "i-1 tag+i word "

# What NLTK must say of "Cats" in "a b Cats dogs e", after tags X and Y, for our loop to be its own.
_PROBE = (0, "Cats", ["a", "b", "cats", "dogs", "e"], "Y", "X")
_FEATURES = {
    "bias": "",
    "i suffix": "ats",
    "i pref1": "C",
    "i-1 tag": "Y",
    "i-2 tag": "X",
    "i tag+i-2 tag": "Y X",
    "i word": "cats",
    "i-1 tag+i word": "Y cats",
    "i-1 word": "b",
    "i-1 suffix": "b",
    "i-2 word": "a",
    "i+1 word": "dogs",
    "i+1 suffix": "ogs",
    "i+2 word": "e",
}


class Perceptron:
    def __init__(self, tagger: PerceptronTagger) -> None:
        _check_features(tagger)
        self._tagger = tagger
        classes = sorted(tagger.classes)
        self.tags = (
            *classes,
            *sorted({*_BOUNDARY_TAGS.values(), *tagger.tagdict.values()} - {*classes}),
        )
        self._codes = {tag: code for code, tag in enumerate(self.tags)}

        # Row 0 stays zero, for the features that the model has no weights for.
        table = tagger.model.weights
        self._rows = {feature: row for row, feature in enumerate(table, 1)}
        self._weights = np.zeros((len(table) + 1, len(classes)))
        self._weights[
            np.repeat(np.arange(1, len(table) + 1), list(map(len, table.values()))),
            np.fromiter(map(self._codes.__getitem__, chain.from_iterable(table.values())), int),
        ] = np.fromiter(chain.from_iterable(map(dict.values, table.values())), float)
        tagger.model.weights = None

        self._history = np.array(
            [[self._weigh_history(last, second) for second in self.tags] for last in self.tags],
            dtype=np.intc,
        )
        pairs = {
            row: feature.removeprefix(_TAG_AND_WORD).split(" ", 1)
            for feature, row in self._rows.items()
            if feature.startswith(_TAG_AND_WORD)
        }
        self._paired = {word: place for place, word in enumerate({w for _, w in pairs.values()}, 1)}
        self._tag_and_word = np.zeros((len(self._paired) + 1, len(self.tags)), dtype=np.intc)
        for row, (tag, word) in pairs.items():
            self._tag_and_word[self._paired[word], self._codes[tag]] = row

    def _weigh_history(self, last: str, second_last: str) -> list[int]:
        features = (
            "bias",
            f"i-1 tag {last}",
            f"i-2 tag {second_last}",
            f"i tag+i-2 tag {last} {second_last}",
        )
        return [self._rows.get(feature, 0) for feature in features]

    def describe(self, token: str) -> tuple[int, ...]:
        """All that `tag` needs to know of a token, in the order of the columns above."""
        if token.startswith(END):
            word, certain = token[1:], _BOUNDARY_TAGS.get(token[1:])
        else:
            word, certain = self._tagger.normalize(token), self._tagger.tagdict.get(token)
        row = self._rows.get
        return (
            self._codes.get(certain, _UNCERTAIN),
            self._paired.get(word, 0),
            row(f"i suffix {token[-3:]}", 0),
            row(f"i pref1 {token[0]}", 0),
            row(f"i word {word}", 0),
            row(f"i-1 word {word}", 0),
            row(f"i-1 suffix {word[-3:]}", 0),
            row(f"i-2 word {word}", 0),
            row(f"i+1 word {word}", 0),
            row(f"i+1 suffix {word[-3:]}", 0),
            row(f"i+2 word {word}", 0),
        )

    def tag(self, tokens: Codes, descriptions: Codes) -> Codes:
        """Indices into `tags`, for rows of `descriptions` with a BOUNDARY around each sentence."""
        tags: Codes = descriptions[tokens, _CERTAIN]
        _guess(tags, tokens, descriptions, self._weights, self._history, self._tag_and_word)
        return tags


def _check_features(tagger: PerceptronTagger) -> None:
    """A feature that we look up under an old name would weigh nothing, and the tags would drift."""
    name = re.compile("|".join(f"{re.escape(name)}(?= |$)" for name in _FEATURES) + "|.*")
    weighed = {found[0] for found in map(name.match, tagger.model.weights) if found}
    try:
        computed = set(tagger._get_features(*_PROBE))
    except (AttributeError, TypeError):
        computed = set()
    expected = {f"{name} {value}".strip() for name, value in _FEATURES.items()}
    if changed := (weighed ^ _FEATURES.keys()) | (computed ^ expected):
        raise InputError(
            f"the tagger of NLTK {nltk.__version__} has other features than lexcli knows (such as "
            f"{min(changed)[:40]!r}), so its tags would be wrong. Upgrade lexcli, or go back to "
            "NLTK 3.10 and its model"
        )


@cache
def load_perceptron() -> Perceptron:
    return Perceptron(load_model(_read_tagger))


def _read_tagger() -> PerceptronTagger:
    """NLTK's tagger. Its own loader takes three times as long, going over every weight again."""
    tagger = PerceptronTagger(load=False)
    folder = nltk.data.find(TAGGER_FOLDER)
    parameters = []
    for name in tagger.param_files():
        with folder.join(name).open() as file:
            parameters.append(json.load(file))
    tagger.decode_json_params(parameters)
    return tagger


@kernel
def _guess(
    tags: Codes,
    tokens: Codes,
    descriptions: Codes,
    weights: Floats,
    history: Codes,
    tag_and_word: Codes,
) -> None:
    """Fill in the uncertain tags from left to right, each given the two before it."""
    scores = np.empty(weights.shape[1])
    for position in range(len(tokens)):
        if tags[position] != _UNCERTAIN:
            continue
        own, last_tag = descriptions[tokens[position]], tags[position - 1]
        recent = history[last_tag, tags[position - 2]]
        rows = (
            recent[0],
            own[_SUFFIX],
            own[_INITIAL],
            recent[1],
            recent[2],
            recent[3],
            own[_WORD],
            tag_and_word[own[_PAIRED], last_tag],
            descriptions[tokens[position - 1], _AS_LAST],
            descriptions[tokens[position - 1], _SUFFIX_AS_LAST],
            descriptions[tokens[position - 2], _AS_SECOND_LAST],
            descriptions[tokens[position + 1], _AS_NEXT],
            descriptions[tokens[position + 1], _SUFFIX_AS_NEXT],
            descriptions[tokens[position + 2], _AS_SECOND_NEXT],
        )
        scores[:] = 0.0
        for row in rows:
            for tag in range(len(scores)):
                scores[tag] += weights[row, tag]
        best = 0
        for tag in range(len(scores)):
            if scores[tag] >= scores[best]:  # A tie goes to the tag that sorts last.
                best = tag
        tags[position] = best
