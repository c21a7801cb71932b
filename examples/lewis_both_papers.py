"""Let agents invent a language of sentences, then ask what it means and whether it has a grammar.

Usage: python lewis_both_papers.py [--quick]. --quick only shows that it works.
"""

import sys
import tempfile
from pathlib import Path

import lexcli

with tempfile.TemporaryDirectory() as folder:
    messages, meanings = Path(folder, "agents.jsonl"), Path(folder, "meanings.jsonl")
    run = lexcli.lewis(
        attributes=3,
        values=6,
        size=20,
        length=6,
        entropy_coefficient=0.2,
        batch_size=128,
        updates=50 if "--quick" in sys.argv else 4000,
        seed=1,
        messages=messages,
        meanings=meanings,
    )
    results = [run, lexcli.meaning(meanings, seed=1), lexcli.grammar(messages)]
    results.append(lexcli.pareto(messages, seed=1))

for result in results:
    print(*result.view().sentences, sep="\n", end="\n\n")
