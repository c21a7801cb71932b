"""A trainer that takes no time, in two releases, so that the store can be tried at length."""

import random
from dataclasses import dataclass
from types import SimpleNamespace
from typing import ClassVar

import numpy as np

from lexcli.core.outputs import Outputs
from lexcli.core.settings import Settings, integer, real, text
from lexcli.core.sources import locate
from lexcli.runs.request import Request
from lexcli.runs.sweep import Store, open_sweep
from lexcli.runs.system import RunFile
from lexcli.runs.trainer import Trainer
from lexcli.tables.table import Table


@dataclass(frozen=True)
class ToySettings(Settings):
    rate: float = real(0.1, "Above 1, a run diverges at its third step.", most=10)
    size: int = integer(3, "Words.", least=1, most=9)
    rules: str | None = text(None, "A file whose text goes into the result.")


@dataclass(frozen=True)
class Toy(Trainer):
    name = "toy"
    settings = ToySettings
    trace_column = "step"
    files: ClassVar = {"save": RunFile("agents_file", ".txt", lambda run: run.name.encode())}

    @property
    def measures(self):
        words = {"word": int} if self.detail == "lexicon" else {}
        return {"step": int, "entropy": float, "status": str, **words}

    def estimate_seconds(self, runs):
        return np.full(len(runs["seed"]), 0.009)

    def trace_times(self, settings):
        return [0, 10, 20, 30]

    def defining_files(self, values):
        return filter(None, values["rules"])

    def train(self, settings, seed, progress):
        name = f"{seed} {settings.rules and locate(settings.rules).read_text()}"
        return SimpleNamespace(settings=settings, seed=seed, diverged=settings.rate > 1, name=name)

    def load(self, path, changes, progress):
        raise NotImplementedError

    def rows(self, run):
        draw = random.Random(run.name).random
        final = {"step": 30, "entropy": draw() / 1000, "status": "ok", "accuracy": draw()}
        if run.diverged:
            final = {"step": 15, "entropy": None, "status": "diverged", "accuracy": None}
        if self.detail == "lexicon":
            return [final | {"word": word} for word in range(run.settings.size)]
        steps = range(0, final["step"], 10) if self.detail == "trace" else ()
        return [
            *(final | {"step": n, "entropy": draw(), "status": "training"} for n in steps),
            final,
        ]


@dataclass(frozen=True)
class LaterSettings(ToySettings):
    width: int = integer(
        32, "A setting that the first release lacks.", least=1, most=99, added=True
    )


@dataclass(frozen=True)
class LaterToy(Toy):
    settings = LaterSettings

    @property
    def measures(self):
        return {"accuracy": float, **super().measures}


def sweep(path, model=Toy, *, runs=None, seed=1, overwrite=False, watch=None, **keywords):
    request = Request.of(model, keywords)
    plan, store = request.plan(None, None, runs, seed), Store(path) if path else None
    outputs = Outputs(overwrite=overwrite)
    with open_sweep(plan, store, files=request.files, outputs=outputs, jobs=1) as opened:
        return Table.join(opened.rows(watch=watch))
