"""An error in the few words that a bar has room for."""

import os
from pathlib import Path

from lexcli.core.errors import InputError, SettingError


def briefly(message: str) -> str:
    """Paths are from the working folder, as in the command on show."""
    folder = os.fspath(Path.cwd())
    return message if folder == os.sep else message.replace(folder + os.sep, "")


def describe(error: BaseException) -> str:
    if isinstance(error, SettingError):
        return briefly(f"{error.name.replace('_', ' ')}: {error.problem}")
    if isinstance(error, OSError) and error.strerror and error.filename:
        return briefly(f"{error.filename}: {error.strerror}")
    known = isinstance(error, InputError | OSError)
    return briefly(str(error) if known else f"{type(error).__name__}: {error}")
