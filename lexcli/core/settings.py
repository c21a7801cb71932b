"""Declare a setting once; its validation, option, field, column and man page all follow.

@dataclass(frozen=True)
class Example(Settings):
    size: int = integer(64, "Words in the lexicon.", least=1, most=10**6, symbol="S")
"""

import math
import os
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Self, cast

from lexcli.core.errors import SettingError

Value = bool | int | float | str | None


def flag(name: str) -> str:
    """The command-line spelling of a setting."""
    return "--" + name.replace("_", "-")


def spell(value: Value) -> str:
    """A value as a person would type it, with nothing lost."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value)


def _brief(number: float) -> str:
    return f"{number:g}" if float(f"{number:g}") == number else spell(number)


@dataclass(frozen=True, kw_only=True)
class Parameter:
    """One setting. A default of None makes it optional, and its help says what None means."""

    default: Any
    help: str
    name: str = ""
    symbol: str = ""
    when: Mapping[str, tuple[Value, ...]] = field(default_factory=dict, compare=False)
    """The values that other settings must have for this one to matter: {"game": ("nav",)}."""
    added: bool = False
    """Whether it came after its model's first release. Its default must then be the value that
    runs had before, which is what older results are taken to hold."""

    def applies(self, others: Mapping[str, Any]) -> bool:
        return all(others[name] in values for name, values in self.when.items() if name in others)

    @property
    def label(self) -> str:
        """The name for an axis or a field, such as "size S"."""
        return f"{self.name.replace('_', ' ')} {self.symbol}".strip()

    @property
    def type(self) -> type:
        return str

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        return "any text"

    def check(self, given: object) -> Any:
        """Return `given` (a value or its text) in this setting's type, or raise SettingError."""
        if given is None and self.default is None:
            return None
        value = self._convert(given)
        if value is None:
            raise SettingError(self.name, f"must be {self.allowed}, not {str(given)[:40]!r}")
        return value

    def _convert(self, given: Any) -> Value:
        return os.fspath(given) if isinstance(given, str | os.PathLike) else None


@dataclass(frozen=True, kw_only=True)
class Number(Parameter):
    least: float
    most: float
    whole: bool = False
    excludes_least: bool = False

    @property
    def allowed(self) -> str:
        least, most = (re.sub(r"e\+?(-?)0?", r"e\1", _brief(x)) for x in (self.least, self.most))
        span = f"above {least} and up to" if self.excludes_least else f"from {least} to"
        return f"a {'whole ' if self.whole else ''}number {span} {most}"

    @property
    def type(self) -> type:
        return int if self.whole else float

    def _convert(self, given: Any) -> Value:
        try:
            value = math.nan if isinstance(given, bool) else float(given)
        except (TypeError, ValueError, OverflowError):
            return None
        if not self.least <= value <= self.most or (self.excludes_least and value == self.least):
            return None
        if self.whole:
            return int(value) if value.is_integer() else None
        return value + 0.0  # Adding zero turns -0.0 into 0.0, so that one value has one spelling.


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    choices: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(self.choices)

    def _convert(self, given: Any) -> Value:
        return given if given in self.choices else None


@dataclass(frozen=True, kw_only=True)
class Keyword(Parameter):
    """A setting of the user's own code, whose type is not known: a number, a flag or text."""

    default: Any = None
    help: str = ""

    @property
    def type(self) -> type:
        return object

    @property
    def allowed(self) -> str:
        return "a number, true, false or some text"

    def _convert(self, given: Any) -> Value:
        if isinstance(given, str):
            return literal(given)
        value = given.item() if getattr(given, "shape", None) == () else given
        return value if isinstance(value, int | float) and value == value else None


def literal(text: str) -> Value:
    """The number or flag that `text` spells, or else the text. Empty text is None."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[+-]?(0|[1-9]\d*)", text):
        return int(text)
    if re.fullmatch(r"[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?", text):
        return float(text)
    return text or None


def declare(parameter: Parameter) -> Any:
    """The dataclass field of a setting."""
    return field(default=parameter.default, metadata={"parameter": parameter})


def real(
    default: float | None,
    help: str,
    *,
    most: float,
    least: float = 0,
    positive: bool = False,
    **more: Any,
) -> Any:
    """Declare a real setting. With `positive`, the least value itself is refused."""
    return declare(
        Number(default=default, help=help, least=least, most=most, excludes_least=positive, **more)
    )


def integer(default: int | None, help: str, *, least: int, most: int, **more: Any) -> Any:
    """Declare a whole-number setting. It also accepts 1e3."""
    return declare(Number(default=default, help=help, least=least, most=most, whole=True, **more))


def choice(default: str | None, help: str, *choices: str, **more: Any) -> Any:
    """Declare a setting that is one of a few names."""
    return declare(Choice(default=default, help=help, choices=choices, **more))


def text(default: str | None, help: str, **more: Any) -> Any:
    """Declare a free-text setting."""
    return declare(Parameter(default=default, help=help, **more))


def parameters(settings: type["Settings"]) -> Mapping[str, Parameter]:
    """The declarations of a settings class, by name, in column order."""
    return _named_declarations(cast(Hashable, settings))


@cache
def _named_declarations(settings: Any) -> Mapping[str, Parameter]:
    return {f.name: replace(f.metadata["parameter"], name=f.name) for f in fields(settings)}


def lookup(settings: type["Settings"] | Mapping[str, Parameter], name: str) -> Parameter:
    """The declaration of one setting, or a SettingError that lists the real ones."""
    declared = settings if isinstance(settings, Mapping) else parameters(settings)
    if name not in declared:
        raise SettingError(name, f"is not a setting; the settings are {', '.join(declared)}")
    return declared[name]


@dataclass(frozen=True)
class Settings:
    """A validated group of settings. Subclasses add rules between settings in `__post_init__`."""

    def __post_init__(self) -> None:
        for name, parameter in parameters(type(self)).items():
            object.__setattr__(self, name, parameter.check(getattr(self, name)))

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Build from users' keywords or text. None keeps a default; unknown names are refused."""
        for name in given:
            lookup(cls, name)
        return cls(**{name: value for name, value in given.items() if value is not None})

    def columns(self) -> dict[str, Value]:
        """The settings as the cells of a row."""
        return {name: getattr(self, name) for name in parameters(type(self))}
