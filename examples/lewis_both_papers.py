"""Let agents invent a language of sentences, then ask what it means and whether it has a grammar.

Usage: python lewis_both_papers.py [--quick]. --quick only shows that it works.
"""

import sys

import lexcli

run = lexcli.lewis(
    attributes=3,
    values=6,
    size=20,
    length=6,
    entropy_coefficient=0.2,
    batch_size=128,
    updates=50 if "--quick" in sys.argv else 4000,
    seed=1,
)
meaning = lexcli.meaning(run.meanings(), label="agents", seed=1)
grammar = lexcli.grammar(run.messages(), label="agents")
front = lexcli.pareto(run.messages(), label="agents", seed=1)

for result in (run, meaning, grammar, front):
    print(*result.view().sentences, sep="\n", end="\n\n")
