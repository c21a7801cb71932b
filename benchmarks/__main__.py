"""Every benchmark, as the tables of docs/performance.md. Run: python -m benchmarks [NAME...]"""

import subprocess
import sys

TITLES = {
    "filex": "FiLex, and starting up",
    "train": "Training",
    "own_games": "Your own games",
    "lewis": "The Lewis game",
    "studies": "Studies",
    "results": "Result files and plots",
    "report": "Reports",
    "predict": "Predictions",
    "corpus": "Reading corpora",
    "lexicon": "Lexicons",
    "meaning": "Meanings",
    "grammar": "Grammars",
    "pareto": "Fronts",
    "memory": "The `memory` command",
    "tui": "The TUI",
}

for name in sys.argv[1:] or TITLES:
    if name not in TITLES:
        sys.exit(f"The benchmarks are {', '.join(TITLES)}, not {name!r}.")
    print(f"\n## {TITLES[name]}\n", flush=True)
    # A process each, so that none is slowed by the libraries that another has loaded.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
