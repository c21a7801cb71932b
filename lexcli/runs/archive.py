"""Saved agents: a NumPy .npz archive with no pickle, of arrays and `about`, a JSON text."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from lexcli import __version__
from lexcli.core.arrays import Singles
from lexcli.core.errors import InputError, SettingError

Built = TypeVar("Built")

_LARGEST_ARCHIVE = 2**30
# What zipfile, numpy and json raise on a file that is damaged, or is something else.
_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError)
_DAMAGED_CONTENT = (KeyError, TypeError, ValueError, OverflowError)


def pack(
    kind: str, version: int, about: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> bytes:
    described = {"format": kind, "version": version, "lexcli": __version__, **about}
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, about=json.dumps(described), **arrays)
    return packed.getvalue()


def unpack(
    path: Path, kind: str, version: int, build: Callable[[dict[str, Any], Any], Built]
) -> Built:
    """`build(about, arrays)`, which raises ValueError or KeyError where they do not fit.

    Reading runs no code.
    """
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return build(_about(archive, kind, version), archive)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except InputError as error:
        problem = f"has a bad setting, {error}" if isinstance(error, SettingError) else error
        raise InputError(f"{path} {problem}") from None
    except _DAMAGED_ARCHIVE + _DAMAGED_CONTENT:
        raise InputError(
            f"{path} is damaged or does not hold agents; name a file of agents that lexcli saved"
        ) from None


def read_weights(arrays: Any, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, Singles]:
    """For a `build` of `unpack`. Kernels check no bounds, so no shape is taken on trust."""
    weights = {name: np.asarray(arrays[name], np.float32) for name in shapes}
    for name, values in weights.items():
        if values.shape != shapes[name] or not np.isfinite(values).all():
            raise ValueError
    return weights


def _about(archive: Any, kind: str, version: int) -> dict[str, Any]:
    if sum(entry.file_size for entry in archive.zip.infolist()) > _LARGEST_ARCHIVE:
        raise ValueError
    about = dict(json.loads(str(archive["about"])))
    if about["format"] != kind:
        raise InputError("holds the agents of another model; load it with the one that saved it")
    if about["version"] > version:
        raise InputError(
            f"is in format {about['version']}, from a later lexcli; upgrade to read it"
        )
    return about
