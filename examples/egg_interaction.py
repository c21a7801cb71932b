"""Measure the language in an `Interaction` from the EGG toolkit.

Yours comes from `trainer.eval()`, or from `torch.load` of a file that you trust. So that this runs
without EGG, it makes arrays of the same form. Tensors work just as they do.
"""

from types import SimpleNamespace

import numpy as np

import lexcli

objects = np.array([[colour, shape] for colour in range(5) for shape in range(5)])
interaction = SimpleNamespace(
    # The sender sees each attribute as a one-hot vector.
    sender_input=np.eye(5)[objects].reshape(25, 10),
    # A message ends at its first 0, and EGG leaves junk after that.
    message=np.array([[1 + a, 6 + b, 0, 0] if b else [1 + a, 0, 9, 0] for a, b in objects]),
)

messages = interaction.message
if messages.ndim == 3:  # With Gumbel-Softmax, each symbol is a vector too.
    messages = messages.argmax(-1)

result = lexcli.meaning(
    messages=messages,
    meanings=interaction.sender_input,
    meaning_type="one-hot",
    end_token=0,
    seed=1,
)
print(result.rows[0]["verdict"])
for entry in result.dictionary[:3]:
    print(entry["symbol"], "means", entry["attribute"], "=", entry["value"])
