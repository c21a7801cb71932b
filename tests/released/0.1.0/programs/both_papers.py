"""Join the two papers: let agents invent a language, then measure it as one would English."""

import tempfile
from pathlib import Path

import lexcli

with tempfile.TemporaryDirectory() as folder:
    messages = Path(folder) / "agents.jsonl"
    run = lexcli.train(seed=1, messages=messages)
    (row,) = lexcli.lexicon(messages, fit=True, size=run.settings.size, seed=1).rows
    agents = lexcli.grammar(messages).corpus

print(f"The agents use {row['unique_tokens']} words, with {row['entropy']:.2f} bits of entropy.")
print(f"FiLex fits best at β = {row['beta']} ({row['beta_low']} to {row['beta_high']}),", end=" ")
print("and could have made them." if row["plausible"] else "but their shape is not FiLex's.")

english = lexcli.grammar().corpus  # The embedded sample.
print(lexcli.pareto(agents, english, seed=1).verdict)
