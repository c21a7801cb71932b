"""Compositionality, beside RapidFuzz and SciPy. Run: python -m benchmarks.meaning"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import (
    LEXCLI,
    Figure,
    best_time,
    load_baseline,
    report,
    run_process,
    whole_process,
)
from lexcli.measures.topsim import topsim


def language(rows, length=6, seed=0):
    """Distinct meanings of five attributes, in a code of 20 symbols that is half noise."""
    random = np.random.default_rng(seed)
    meanings = np.transpose(np.unravel_index(random.choice(10**5, rows, replace=False), [10] * 5))
    noise = random.integers(20, size=(rows, length))
    regular = meanings[:, np.arange(length) % 5]
    return np.where(random.random(noise.shape) < 0.5, regular, noise), meanings


def write(path, messages, meanings, rows=None):
    pairs = zip(meanings.tolist(), messages.tolist(), strict=True)
    lines = [json.dumps({"meaning": meaning, "message": said}) + "\n" for meaning, said in pairs]
    path.write_text(
        "".join(lines if rows is None else np.random.default_rng(0).choice(lines, rows))
    )
    return path


def beside_baseline(length, folder):
    messages, meanings = language(5000, length)
    baseline, values = load_baseline("scipy_topsim").topsim, []
    listed = meanings.tolist(), messages.tolist()
    theirs = best_time(lambda: values.append(baseline(*listed)), 1, time.process_time)
    ours = best_time(lambda: values.append(topsim(messages, meanings)), 3, time.process_time)
    assert np.ptp(values) < 1e-9
    job = f"5,000 distinct rows of {length} symbols"
    detail = f"{ours:.3f} s against {theirs:.2f} s, CPU time"
    yield Figure(f"One exact topsim of {job}", theirs / ours, "× SciPy", 20, None, detail)
    path = write(folder / "a.jsonl", messages, meanings)
    used = run_process(*LEXCLI, "meaning", path, "--jobs", 1, "--seed", 1, repeats=2)
    detail = f"{used.seconds:.2f} s on one core, whole process"
    unit = "× SciPy's one value"
    yield Figure(
        f"`meaning` with 199 shuffles, {job}", theirs / used.seconds, unit, 1, None, detail
    )


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for length in (6, 20):
            yield from beside_baseline(length, folder)
        path = write(folder / "a.jsonl", *language(1000), 10**6)
        yield whole_process("`meaning`, a million rows of 1,000 distinct pairs", "meaning", path)
        used = run_process(*LEXCLI, "meaning", write(path, *language(50_000)))
        job, detail = (
            "`meaning`, 50,000 distinct rows, exact",
            f"{used.seconds:.1f} s, whole process",
        )
        yield Figure(job, used.megabytes, "MB", None, 400, detail)


if __name__ == "__main__":
    report(measure())
