"""The real corpora that benchmarks read: one that the user names, or else the usual one."""

import os
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"

if (SHARED / "nltk_data").is_dir():
    os.environ.setdefault("NLTK_DATA", str(SHARED / "nltk_data"))


class MissingCorpus(LookupError):
    pass


def _find(variable: str, usual: str, what: str) -> Path:
    path = Path(os.environ.get(variable) or SHARED / "data" / usual)
    if not path.exists():
        raise MissingCorpus(f"set {variable} to {what}")
    return path


def english(usual: str = "state-union") -> Path:
    """A folder of raw English. NLTK's own copy of the State of the Union addresses will do."""
    try:
        return _find("LEXCLI_ENGLISH", usual, "a folder of English .txt files")
    except MissingCorpus as missing:
        import nltk

        try:
            return Path(nltk.data.find("corpora/state_union").path)
        except (LookupError, AttributeError):
            raise MissingCorpus(
                f"{missing}, or run: python -m nltk.downloader state_union"
            ) from None


def treebank() -> Path:
    return _find("LEXCLI_TREEBANK", "ud-en-pud/en_pud-ud-test.conllu", "a CoNLL-U file")


def messages() -> Path:
    return _find("LEXCLI_MESSAGES", "emergent/V13L5s0_full.jsonl", "a JSON Lines file of messages")
