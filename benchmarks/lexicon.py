"""Measuring lexicons and fitting FiLex to them. Run: python -m benchmarks.lexicon"""

import tempfile
from pathlib import Path

import lexcli
from benchmarks.corpus import write_messages, write_prose
from benchmarks.harness import SHARED, report, whole_process


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lexcli.train(seed=1, messages=folder / "agents.jsonl")
        for job, arguments in (
            ("of 200,000 tokens", [SHARED / "data/emergent/V13L5s0_full.jsonl"]),
            ("of ten million tokens", [write_messages(folder / "a.jsonl", 10**7)]),
            ("of a million raw words", [write_prose(folder / "a.txt", 10**6)]),
            ("of trained agents, with `--fit`", [folder / "agents.jsonl", "--fit", "--size", 64]),
            ("of 4,500 English words, with `--fit`", [SHARED / "data/sherlock", "--fit"]),
        ):
            yield whole_process(f"The lexicon {job}", "lexicon", *arguments, "--seed", 1, repeats=2)


if __name__ == "__main__":
    report(measure())
