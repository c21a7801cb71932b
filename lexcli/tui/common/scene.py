"""What a screen shows at one moment, and the command that gives the same."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lexcli.core.settings import Settings, Value, flag, parameters, spell
from lexcli.tables.table import Table

if TYPE_CHECKING:
    from rich.text import Text

    from lexcli.charts.model import Chart
    from lexcli.runs.trainer import Run, Trainer

ChartMaker = Callable[[tuple[int, int]], "Chart"]
"""Makes a chart for so many columns and rows. It is called off the interface's thread."""


class Attachment(NamedTuple):
    suffix: str
    content: Callable[[], bytes]


@dataclass(frozen=True)
class Scene:
    command: Sequence[str]
    """The words after `lexcli`."""
    rows: Callable[[], Table] | None
    """Makes the command's rows. It is None while there are none."""
    charts: Mapping[str, ChartMaker]
    """By the id of the widget that shows each."""
    readings: Sequence[tuple[str, str]]
    """Figures with their names. The first is the headline, and a narrow screen drops the last."""
    caption: str = ""
    """The place on the timeline, in words."""
    texts: Mapping[str, "Text"] = field(default_factory=dict)
    """By the id of the widget that shows each."""
    files: Mapping[str, Attachment] = field(default_factory=dict)
    """What else can be saved, such as agents, by its name in the dialog."""
    runs: Callable[[Path], None] | None = None
    """Copies the stored runs behind `rows` into a new folder."""
    inputs: Sequence[Path] = ()
    """The files that it came from, which saving must leave alone."""

    @property
    def command_line(self) -> str:
        return shlex.join(["lexcli", *self.command])


def at_any_size(chart: "Chart") -> ChartMaker:
    return lambda _: chart


def run_files(system: "Trainer", run: "Run | None") -> dict[str, Attachment]:
    """The files that the command can keep of a finished run, such as its agents."""
    if run is None or run.diverged:
        return {}
    return {
        file.column.removesuffix("_file"): Attachment(file.suffix, partial(file.content, run))
        for file in system.files.values()
    }


def options(**values: Value) -> list[str]:
    """Options as they are typed. None is left out, and True is a switch."""
    words = []
    for name, value in values.items():
        words += (
            [] if value is None else [flag(name)] if value is True else [flag(name), spell(value)]
        )
    return words


def changes(*groups: Settings) -> dict[str, Value]:
    """The settings that are not at their defaults."""
    return {
        name: getattr(settings, name)
        for settings in groups
        for name, parameter in parameters(type(settings)).items()
        if getattr(settings, name) != parameter.default
    }


def path_argument(path: Path) -> str:
    """A path as short as it can be, which no command takes for an option."""
    whole = path.absolute()
    text = os.fspath(whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole)
    return f"./{text}" if text.startswith("-") else text
