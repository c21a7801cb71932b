"""The errors that users can put right, as opposed to faults in lexcli."""

import shlex
import sys
from importlib.util import find_spec


class InputError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do."""


class SettingError(InputError):
    """A bad value for one setting, which each interface names in its own spelling."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(name, problem)
        self.name = name
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.name}: {self.problem}"


def refuse_unused(reason: str, **options: object) -> None:
    """Refuse the first of these options that was given, as it would have no effect."""
    for name, value in options.items():
        if value is not None and value is not False and value != []:
            raise SettingError(name, reason)


def require_extra(extra: str, module: str, purpose: str) -> None:
    """Say which extra to install unless `module` is there."""
    if find_spec(module) is None:
        # pip takes the extra from the lexcli that is installed, wherever that came from.
        install = f'{shlex.quote(sys.executable)} -m pip install "lexcli[{extra}]"'
        raise InputError(f"{purpose} needs the {extra} extra: run {install}")
