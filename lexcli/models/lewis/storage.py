"""Saved agents. The archive holds their objects too, so it needs no other file."""

from pathlib import Path
from typing import Any

import numpy as np

from lexcli.core.seeds import SEED
from lexcli.models.lewis.language import World
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.settings import MOST_VALUES, LewisSettings
from lexcli.models.lewis.weights import Weights, weight_shapes
from lexcli.runs.archive import pack, read_weights, unpack

FORMAT, VERSION = "lexcli lewis agents", 1


def pack_agents(world: World, weights: Weights) -> bytes:
    objects = world.objects
    about = {"settings": world.settings.columns(), "seed": world.seed}
    about |= {"attributes": objects.names, "labels": objects.labels}
    arrays: dict[str, Any] = {"meanings": objects.meanings, "held_out": world.held_out}
    if objects.counts is not None:
        arrays["counts"] = objects.counts
    return pack(FORMAT, VERSION, about, {**arrays, **weights})


def read_agents(path: Path) -> tuple[World, Weights]:
    return unpack(path, FORMAT, VERSION, _build)


def _build(about: dict[str, Any], arrays: Any) -> tuple[World, Weights]:
    """Kernels check no bounds, so nothing in the file is taken on trust."""
    settings, objects = LewisSettings.of(dict(about["settings"])), _objects(about, arrays)
    held_out = np.asarray(arrays["held_out"], np.bool_)
    weights = read_weights(arrays, weight_shapes(settings, sum(objects.values)))
    _require(held_out.shape == (len(objects),) and (~held_out).sum() >= 2)
    return World(settings, SEED.check(int(about["seed"])), objects, held_out), weights


def _objects(about: dict[str, Any], arrays: Any) -> Objects:
    meanings, names = np.asarray(arrays["meanings"], np.int64), list(map(str, about["attributes"]))
    labels = about["labels"] and [list(map(str, each)) for each in about["labels"]]
    counts = np.asarray(arrays["counts"], np.float64) if "counts" in arrays else None
    objects = Objects(meanings, names, labels, counts)
    _require(meanings.shape[1:] == (len(names),) and meanings.min() >= 0)
    _require(meanings.max() < MOST_VALUES)
    _require(labels is None or list(map(len, labels)) == objects.values)
    if counts is not None:
        _require(counts.shape == (len(objects),) and counts.min() > 0 and counts.sum() < np.inf)
    return objects


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
