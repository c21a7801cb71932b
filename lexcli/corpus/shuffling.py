"""The control with no syntax: a corpus with its symbols in random order."""

from typing import Any

import numpy as np

from lexcli.core.arrays import Bits, Integers
from lexcli.core.kernels import kernel
from lexcli.corpus.series import Codes
from lexcli.measures.shuffling import generator_from, shuffle


def shuffled(series: Codes, end: int, file_starts: Integers, seed: int | list[int]) -> Any:
    """Each file's symbols shuffled, with the ends of sentences left in place.

    Moving the ends too would make messages of one length look as if they had a syntax.
    """
    files, random = np.append(file_starts, len(series)), np.random.default_rng(seed)
    return _shuffle_files(series.astype(np.uint16, copy=False), end, files, generator_from(random))


@kernel
def _shuffle_files(series: Any, end: int, files: Integers, generator: Bits) -> Any:
    words, mixed = np.empty(len(series) + 1, np.uint16), np.empty(len(series), np.uint16)
    for file in range(len(files) - 1):
        # Unsigned indices skip a check for negatives.
        places, count = range(np.uint64(files[file]), np.uint64(files[file + 1])), np.uint64(0)
        for i in places:
            words[count] = series[i]
            count += np.uint64(series[i] != end)
        shuffle(words, int(np.int64(count)), generator)
        count = np.uint64(0)
        for i in places:
            inner = np.uint64(series[i] != end)
            mixed[i] = inner * words[count] + (np.uint64(1) - inner) * series[i]
            count += inner
    return mixed
