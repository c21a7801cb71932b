"""The fixed sets of word classes, and which tags are punctuation."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
        {"CONJ": "CCONJ"},
    ),
}


def is_punctuation(tag: str) -> bool:
    """Whether a tag marks punctuation, in Penn's set, the universal one or the Brown corpus's."""
    stem = tag[0] + tag[1:].partition("-")[0]  # Brown marks a headline's comma as ",-hl".
    return tag in _PENN_PUNCTUATION or tag == "PUNCT" or not stem.strip(".,:;!?()[]{}`'\"-")
