"""Train agents, watch their lexicon form, keep them, and ask them what they would say."""

import tempfile
from pathlib import Path

import lexcli


def show(snapshot):
    print(f"{snapshot.steps_taken:>6} steps: {snapshot.evaluation.entropy:.2f} bits")


with tempfile.TemporaryDirectory() as folder:
    file = Path(folder) / "agents.npz"
    lexcli.train(seed=1, snapshots=5, watch=show, save=file)
    run = lexcli.load_agents(file)

places = {"east": (0.8, 0), "north": (0, 0.8), "west": (-0.8, 0), "south": (0, -0.8)}
words, actions = run.respond(list(places.values()))
for place, word, (dx, dy) in zip(places, words, actions, strict=True):
    print(f"In the {place} the sender says {word}, and the receiver heads for {dx:+.1f}, {dy:+.1f}")
