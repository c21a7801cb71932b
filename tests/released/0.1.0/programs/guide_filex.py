import lexcli
import pandas as pd

run = lexcli.filex(alpha=1e-3, beta=10, seed=1)
print(run.entropy, run.probabilities, run.diversity, run.expected_diversity, run.trace)

frame = pd.DataFrame(lexcli.sweep("filex", beta="1:1000:200", size=[8, 64], seed=1))
