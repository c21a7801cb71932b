"""Reading corpora, and tagging beside plain NLTK. Run: python -m benchmarks.corpus"""

import json
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.corpora import english, treebank
from benchmarks.harness import BASELINES, LEXCLI, Figure, report, run_process

READ = """
import sys
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings
read_corpora([sys.argv[1]], CorpusSettings(symbols=sys.argv[2], input_format=sys.argv[3] or None))
"""
READ_LISTS = """
import sys, time, numpy as np
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings
messages = np.random.default_rng(0).integers(64, size=(2_000_000, 5))
messages = messages.tolist() if sys.argv[1] == "lists" else messages
began = time.perf_counter()
read_corpora([messages], CorpusSettings())
print(time.perf_counter() - began)
"""


def treebank_words():
    return len(re.findall(r"(?m)^\d+\t", treebank().read_text("utf-8")))


def write_prose(path, words):
    """Copies of real English, with some long words respelled in each.

    Plain copies would flatter lexcli, which works out each distinct word once. This way a million
    words have about 50,000 distinct ones, as real text does.
    """
    folders = dict.fromkeys([english(), english("sherlock")])
    sources = [path for folder in folders for path in sorted(folder.glob("*.txt"))]
    text = " ".join(source.read_text("utf-8", "ignore") for source in sources)
    text = text.translate(str.maketrans("“”‘’", "\"\"''"))
    random = np.random.default_rng(0)

    def respell(word):
        return chr(97 + random.integers(26)) + word[0] if random.random() < 0.3 else word[0]

    copies = (re.sub(r"\b[a-z]{7,}", respell, text) for _ in range(words // len(text.split()) + 1))
    path.write_text(" ".join(" ".join(copies).split()[:words]), "utf-8")
    return path


def write_messages(path, tokens):
    messages = np.random.default_rng(0).integers(64, size=(200_000, 5)).tolist()
    write = json.dumps if path.suffix == ".jsonl" else lambda message: " ".join(map(str, message))
    return write_copies(path, "\n".join(map(write, messages)) + "\n", tokens // 10**6)


def write_treebank(path, tokens):
    text = treebank().read_text("utf-8")
    return write_copies(path, text, tokens // treebank_words() + 1)


def write_array(path, tokens):
    messages = np.random.default_rng(0).integers(64, size=(tokens // 5, 5)).tolist()
    path.write_text(json.dumps(messages))
    return path


def write_characters(path, tokens):
    path.write_bytes((48 + np.random.default_rng(0).integers(2, size=tokens, dtype="u1")).tobytes())
    return path


def write_tagged(path, tokens, word, sentence):
    """The treebank's words and Penn tags in another layout, with long words respelled."""
    text = treebank().read_text("utf-8")
    text = text.replace("(", "-LRB-").replace(")", "-RRB-")
    cells = r"(?m)^\d+\t(\S+)\t\S+\t\S+\t(\S+)"
    sentences = [re.findall(cells, each) for each in text.strip().split("\n\n")]
    text = "".join(sentence.format("".join(word.format(*w) for w in each)) for each in sentences)
    copies = (
        re.sub(r"\b(?=[a-z]{9})", f"x{copy}", text) for copy in range(10**6 // treebank_words() + 1)
    )
    return write_copies(path, "".join(copies), tokens // 10**6)


write_columns = partial(write_tagged, word="{} {} O\n", sentence="{}\n")
write_trees = partial(
    write_tagged, word="\n              (NP-SBJ ({1} {0}) )", sentence="( (S{}))\n"
)
write_slashes = partial(write_tagged, word="{}/{} ", sentence="{}\n")


def write_copies(path, text, copies):
    with path.open("w", encoding="utf-8") as file:
        file.writelines([text] * copies)
    return path


FILES = (
    ("CoNLL-U", "a.conllu", write_treebank, "upos", ""),
    ("lines of tokens", "a.tok", write_messages, "tokens", ""),
    ("JSON Lines", "a.jsonl", write_messages, "tokens", ""),
    ("the words of raw text", "a.txt", write_prose, "words", ""),
    ("word/TAG text", "a.pos", write_slashes, "penn", ""),
    ("columns", "a.col", write_columns, "penn", "columns"),
    ("Penn trees", "a.mrg", write_trees, "penn", ""),
    ("one JSON array", "a.json", write_array, "tokens", ""),
    ("characters", "a.dat", write_characters, "tokens", "characters"),
)


def reading(folder):
    for kind in ("lists", "an array"):
        seconds = float(subprocess.check_output([sys.executable, "-c", READ_LISTS, kind]))
        yield Figure(f"Reading messages from {kind}", 10 / seconds, "million tokens/s", 1)
    for job, name, write, *settings in FILES:
        small, large = (
            run_process(sys.executable, "-c", READ, write(folder / name, tokens), *settings)
            for tokens in (10**6, 10**7)
        )
        (folder / name).unlink()
        detail = f"whole process: {small.seconds:.2f} s for 1e6, {large.seconds:.2f} s for 1e7"
        yield Figure(f"Reading {job}", 10 / large.seconds, "million tokens/s", 1, detail=detail)
        yield Figure(f"Memory for 1e7 tokens: {job}", large.megabytes, "MB", at_most=500)


def tagging(folder):
    path = write_prose(folder / "million.txt", 10**6)
    ours = run_process(*LEXCLI, "grammar", path, repeats=2).seconds
    theirs = run_process(sys.executable, BASELINES / "nltk_tagging.py", path).seconds
    job, detail = "`grammar` on a million raw words", f"{ours:.1f} s against {theirs:.1f} s"
    yield Figure(job, theirs / ours, "× plain NLTK", at_least=4, detail=detail)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from reading(Path(folder))
        yield from tagging(Path(folder))


if __name__ == "__main__":
    report(measure())
