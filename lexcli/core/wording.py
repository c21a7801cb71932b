"""Name a setting in a message the way that the user would give it, in whichever face they use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lexcli.core.settings import Value, spell

Speller = Callable[[str, Value], str]


def as_keyword(name: str, value: Value) -> str:
    return name if value is None else f"{name}={value!r}"


def as_field(name: str, value: Value) -> str:
    label = name.replace("_", " ")
    return f"“{label}”" if value is None or value is True else f"“{label}” set to {spell(value)}"


_spellers: list[Speller] = [as_keyword]  # Not a context variable, as worker threads share it.


def mention(name: str, value: Value = None) -> str:
    """`mention("overwrite", True)` is overwrite=True in Python, and a flag in the command line."""
    return _spellers[-1](name, value)


@contextmanager
def spelling(speller: Speller) -> Iterator[None]:
    _spellers.append(speller)
    try:
        yield
    finally:
        _spellers.pop()
