"""Do messages pile up at the greatest length until length has a cost? (Chaabouni et al., 2019)

Usage: python lewis_length_cost.py [--quick]. It takes about two minutes on two cores, and keeps its
runs in the working folder, so a second call trains nothing. --quick only shows that it works.
"""

import json
import sys
from pathlib import Path

import lexcli

LENGTH = 10
quick = "--quick" in sys.argv
name = "length_cost_quick" if quick else "length_cost"
scale = {"batch_size": 16, "updates": 20, "runs": 2} if quick else {"batch_size": 512, "runs": 6}
runs = lexcli.sweep(
    "lewis",
    length_cost=[0, 0.1, 0.3],
    attributes=1,
    values=100,
    frequencies="zipf",
    held_out=0,
    size=9,
    length=LENGTH,
    ending="variable",
    entropy_coefficient=1,
    **{"updates": 1500} | scale,
    seed=1,
    output=f"{name}.csv",
    messages=name,
    progress=sys.stderr.isatty(),
)

rows = []
for run in runs:
    lines = Path(run["messages_file"]).read_text().splitlines()
    lengths = [len(json.loads(line)["message"]) for line in lines]  # Commonest object first.
    longest, commonest = lengths.count(LENGTH) / len(lengths), sum(lengths[:10]) / 10
    rows.append(run | {"share_at_greatest": longest, "length_of_top_ten": commonest})

measures = ["share_at_greatest", "mean_length", "length_of_top_ten", "accuracy"]
for row in lexcli.report(rows, x="length_cost", y=measures, rate="share_at_greatest").rows:
    print(
        "cost {length_cost}: {measure} {mean:.2f} ({mean_low:.2f} to {mean_high:.2f})".format(**row)
    )
