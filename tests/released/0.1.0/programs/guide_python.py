import lexcli
import pandas as pd

rows = lexcli.sweep("filex", alpha=[0.1, 1], beta="1:1000:20", runs=3, seed=1, output="runs.csv")
print(len(rows), rows[0]["entropy"], rows.columns["beta"][:3])
frame = pd.DataFrame(rows)
