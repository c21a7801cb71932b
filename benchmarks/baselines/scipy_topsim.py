"""Topographic similarity as a careful user would write it: RapidFuzz and SciPy, on one core.

Usage: python scipy_topsim.py FILE.jsonl, with a `meaning` and a `message` array on each line.
Prints the value, then CPU seconds without the reading.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr


def topsim(meanings, messages):
    first, second = np.triu_indices(len(messages), 1)
    lengths = np.array([len(message) for message in messages])
    edits = cdist(messages, messages, scorer=Levenshtein.distance)[first, second]
    scaled = 2 * edits / np.maximum(lengths[first] + lengths[second], 1)
    return spearmanr(pdist(meanings, "hamming"), scaled).statistic


if __name__ == "__main__":
    with Path(sys.argv[1]).open() as file:
        pairs = [json.loads(line) for line in file]
    started = time.process_time()
    print(topsim([pair["meaning"] for pair in pairs], [pair["message"] for pair in pairs]))
    print(time.process_time() - started)
