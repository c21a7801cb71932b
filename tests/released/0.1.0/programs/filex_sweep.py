"""Check FiLex's simulated diversity against its closed form, with pandas."""

import pandas as pd

import lexcli

rows = lexcli.sweep("filex", beta="1:1000:4", runs=100, iterations=100, exact=True, seed=1)
frame = pd.DataFrame(rows)
print(frame.groupby("beta")[["entropy", "diversity", "expected_diversity"]].mean())
