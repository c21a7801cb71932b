"""Information against distance, and ε-machines beside emic. Run: python -m benchmarks.memory"""

import time

import numpy as np

import lexcli
from benchmarks.harness import Figure, best_time, report, whole_process
from lexcli.corpus.series import Corpus


def as_corpus(series, size):
    """With `size` as the end of a sentence."""
    series = np.append(series, size).astype(np.uint16)
    return Corpus("made", "tokens", (*map(str, range(size)), "."), series, size, np.array([0]))


def sentences(length, size):
    """Symbols at Zipf's frequencies, in sentences of about 20."""
    random, shares = np.random.default_rng(0), 1 / np.arange(1, size + 1)
    symbols = random.choice(size, length, p=shares / shares.sum())
    return as_corpus(np.where(random.random(length) < 0.05, size, symbols), size)


def even_process(length):
    heads = np.random.default_rng(0).integers(2, size=length)
    return np.repeat(heads, heads + 1)[:length]


def measure():
    from emic.inference import CSSR, CSSRConfig

    lexcli.memory(sentences(5000, 2), states=True).summary  # noqa: B018 (It compiles.)
    for size in (17, 300):
        corpus = sentences(10**7, size)
        seconds = best_time(lambda corpus=corpus: lexcli.memory(corpus, seed=1), 1)
        job = f"100 distances on ten million symbols of {size} kinds, with controls"
        yield Figure(job, seconds, "s", None, 5, "after reading")

    symbols = even_process(10**6)
    corpus, listed = as_corpus(symbols, 2), symbols.tolist()
    theirs = best_time(lambda: CSSR(CSSRConfig(max_history=5)).infer(listed), 1, time.process_time)
    for longest in (5, None):
        ours = best_time(
            lambda longest=longest: lexcli.memory(corpus, states=True, max_history=longest),
            clock=time.process_time,
        )
        job = f"The Even process on a million symbols, histories up to {longest or 8}"
        detail = f"{ours:.3f} s against {theirs:.2f} s with histories of 5, CPU time"
        yield Figure(job, theirs / ours, "× emic", 20, None, detail)
    yield whole_process(
        "`memory --states --summary`, the sample", "memory", "--states", "--summary"
    )


if __name__ == "__main__":
    report(measure())
