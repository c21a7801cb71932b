"""Does held-out accuracy rise with the number of objects? (Chaabouni et al., 2020)

Usage: python lewis_generalisation.py [--quick]. It takes about two minutes on two cores, and keeps
its runs in the working folder, so a second call trains nothing. --quick only shows that it works.
"""

import sys

import lexcli

quick = "--quick" in sys.argv
runs = lexcli.sweep(
    "lewis",
    attributes=3,
    values=[3, 4, 5, 6],
    held_out=0.2,
    size=20,
    length=6,
    entropy_coefficient=0.2,
    batch_size=128,
    updates=10 if quick else 4000,
    runs=2 if quick else 8,
    seed=1,
    output="generalisation_quick.csv" if quick else "generalisation.csv",
    progress=sys.stderr.isatty(),
)

for row in lexcli.report(runs, x="values", y=["accuracy", "accuracy_held_out", "topsim"]).rows:
    found = "{measure} {mean:.2f} ({mean_low:.2f} to {mean_high:.2f})".format(**row)
    print(f"{row['values'] ** 3} objects: {found}")

# Among runs with as many objects, does the more compositional language generalise better?
for row in lexcli.compare(runs, x="topsim", y="accuracy_held_out", by="values").rows:
    if row["tau_low"] is not None:
        found = "τ = {tau:+.2f} ({tau_low:+.2f} to {tau_high:+.2f})".format(**row)
        print(f"{row['values'] ** 3} objects: held-out accuracy against topsim, {found}")
