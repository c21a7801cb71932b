"""One spelling for text that people type in many ways, and its words and letters."""

import unicodedata

import regex

from lexcli.corpus.coding import END, Request

WORD_GAP = "_"

_PLAIN = {
    **dict.fromkeys("‘’‚‛′", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑−‒–", "-"),
    **dict.fromkeys("—―⸺⸻", "--"),
    **dict.fromkeys("\u00ad\u2060\u200e\u200f", ""),  # Invisible hints for typesetting.
    "\u200b": " ",
    "…": "...",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
_LETTER = regex.compile(r"\p{L}\p{M}*")
_WORD_OR_END = regex.compile(
    r"""
    ( (?:\p{L}\.){2,} (?!\w)                                  # U.S., e.g.
    | (?: Mrs? | Ms | Dr | Prof | St | Sra? | Mme ) \.$       # titles
    | (?!I)\p{Lu} \.$                                         # initials
    | [\p{L}\p{N}]
      (?: [\p{L}\p{N}\p{M}\u200c\u200d]
        | ['\-_·׳״] (?=[\p{L}\p{N}])                          # it's, well-known
        | (?<=\d) [.,:] (?=\d)                                # 3.14
      )*
    )
    | \.{2,} | \.(?=\w)                                       # no end: an ellipsis, example.org
    | (\p{Sentence_Terminal})
    """,
    regex.VERBOSE,
)


def plain(text: str) -> str:
    """Text with composed accents, and with typographers' quotes and dashes as typists' ones."""
    if text.isascii():
        return text
    for fancy, simple in _PLAIN.items():  # Far faster than str.translate on long text.
        text = text.replace(fancy, simple)
    return unicodedata.normalize("NFC", text)


def split_words(run: str) -> list[str]:
    """The words and sentence ends in a run of text with no spaces."""
    if run.isalpha():
        return [run]
    return [word or END for word, end in _WORD_OR_END.findall(run) if word or end]


def spell_word(word: str, request: Request) -> list[str]:
    """A word in the case that is asked for: whole, or as its letters and then a gap."""
    word, case = plain(word), request.settings.case
    if case == "turkish":
        word = word.replace("I", "ı")
    if case != "keep":
        word = word.replace("İ", "i").lower()  # `lower` would give it a second dot.
    if request.symbols != "letters" or word == END:
        return [word] if word else []
    letters: list[str] = _LETTER.findall(word)
    return [*letters, WORD_GAP] if letters else []
