"""Agents and their messages as files.

Agents are a NumPy .npz archive with no pickle: an array for each weight, and `about`, a JSON text.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from lexcli import __version__
from lexcli.core.errors import InputError, SettingError
from lexcli.core.seeds import SEED
from lexcli.models.train.agents import Agents, weight_shapes
from lexcli.models.train.game import Interface, built_in
from lexcli.models.train.settings import TrainSettings

FORMAT, VERSION = "lexcli agents", 1

_LARGEST_ARCHIVE = 2**28
# What zipfile, numpy and json raise on a file that is damaged, or is something else.
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError)
_DAMAGED_CONTENT = (KeyError, TypeError, ValueError, OverflowError)


def write_messages(path: Path, messages: Iterable[list[int]]) -> None:
    """An ELCC corpus: JSON Lines, with an array of words for each episode."""
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(json.dumps(words) + "\n" for words in messages)


def write_agents(path: Path, agents: Agents) -> None:
    about = {
        "format": FORMAT,
        "version": VERSION,
        "lexcli": __version__,
        "settings": agents.settings.columns(),
        "seed": agents.seed,
        "steps_taken": agents.steps_taken,
        "interface": agents.interface._asdict(),
    }
    with path.open("wb") as file:  # Given a name, numpy would add .npz to it.
        np.savez(file, allow_pickle=False, about=json.dumps(about), **agents.weights)


def read_agents(path: Path) -> Agents:
    """The agents in a file. Reading runs no code, and imports no environment."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return _unpack(archive)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except InputError as error:
        problem = f"has a bad setting, {error}" if isinstance(error, SettingError) else error
        raise InputError(f"{path} {problem}") from None
    except _DAMAGED_ARCHIVE + _DAMAGED_CONTENT:
        raise InputError(
            f"{path} is damaged or does not hold agents; name a file that train --save wrote"
        ) from None


def _unpack(archive: Any) -> Agents:
    if sum(entry.file_size for entry in archive.zip.infolist()) > _LARGEST_ARCHIVE:
        raise ValueError
    about = json.loads(str(archive["about"]))
    if about["format"] != FORMAT:
        raise ValueError
    if about["version"] > VERSION:
        raise InputError(
            f"is in format {about['version']}, from a later lexcli; upgrade to read it"
        )
    settings = TrainSettings.of(dict(about["settings"]))
    interface = Interface(**about["interface"])
    if settings.env is None and interface != built_in(settings.game).interface:
        raise ValueError
    shapes = weight_shapes(settings, interface)
    weights = {name: np.asarray(archive[name], np.float32) for name in shapes}
    for name, values in weights.items():
        if values.shape != shapes[name] or not np.isfinite(values).all():
            raise ValueError
    return Agents(
        settings, SEED.check(int(about["seed"])), int(about["steps_taken"]), interface, weights
    )
