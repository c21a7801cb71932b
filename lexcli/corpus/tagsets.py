"""The fixed sets of word classes, and which tags are punctuation."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import regex

from lexcli.corpus.coding import Request
from lexcli.corpus.settings import SPELLED
from lexcli.corpus.spelling import spell_word


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


@dataclass(frozen=True)
class Tagset:
    title: str
    classes: tuple[str, ...]
    """Every class but the end symbol. The last one takes the tags that have no class."""
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Further tags that belong to the set, with their classes."""

    def class_of(self, tag: str) -> str | None:
        """The class of a tag, or None if the tag is from another set."""
        return tag if tag in self.classes else self.synonyms.get(tag)


# With the additions of OntoNotes and the English Web Treebank.
_PENN_PUNCTUATION = _names(". , : `` '' \" ( ) -LRB- -RRB- -LCB- -RCB- -LSB- -RSB- HYPH NFP -NONE-")
_PENN_OTHERS = _names("FW LS RP SYM $ # ADD AFX GW XX")

TAGSETS = {
    # Table I of Seoane and Solé (2020).
    "penn": Tagset(
        "Penn",
        _names(
            "CC CD DT EX IN JJ JJR JJS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS TO UH "
            "VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB other"
        ),
        dict.fromkeys(_PENN_OTHERS + _PENN_PUNCTUATION, "other"),
    ),
    "upos": Tagset(
        "universal",
        _names("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN SCONJ SYM VERB X"),
        {"CONJ": "CCONJ", "PRT": "PART"},  # The older universal set, which NLTK uses.
    ),
}


UNIVERSAL = frozenset((*TAGSETS["upos"].classes, "PUNCT"))
NO_TAG = "_"

_WORD_TAGS = {*TAGSETS["penn"].classes, *_PENN_OTHERS, *TAGSETS["upos"].classes}
# Those of EAGLES, STTS, CLAWS and others, for files that respell or withhold the marks themselves.
_OTHER_PUNCTUATION = _names(
    "Faa Fat Fc Fca Fct Fd Fe Fg Fh Fia Fit Fla Flt Fp Fpa Fpt Fra Frc Fs Fx $, $. $( $[ "
    "PUN PUL PUQ PUR PU PUNC Punc punc PUNCT punct PONCT SENT -DFL-"
)
_PUNCTUATION_TAGS = {*_PENN_PUNCTUATION, *_OTHER_PUNCTUATION}
# Unicode's punctuation, less the signs that are read aloud and the _ of a missing word; the Penn
# Treebank's brackets; and CESS's trace of an unspoken subject.
_MARKS = regex.compile(r"(?:(?![%‰&#@§_])[\p{P}`´])+|-[LR][RCS]B-|\*0\*")


def is_punctuation(tag: str, word: str = "") -> bool:
    """Whether a token is punctuation: by its tag where we know that, or else by its spelling."""
    if tag in _WORD_TAGS:
        return False
    stem = tag[:1] + tag[1:].partition("-")[0]  # Brown marks a headline's comma as ",-hl".
    if tag in _PUNCTUATION_TAGS or (stem and not stem.strip(".,:;!?()[]{}`'\"-")):
        return True
    return _MARKS.fullmatch(word) is not None


def spell_tagged(word: str, tag: str, request: Request) -> list[str]:
    """The symbols that a tagged word gives."""
    if is_punctuation(tag, word):
        return []
    return spell_word(word, request) if request.symbols in SPELLED else [tag]
