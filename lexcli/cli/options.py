"""Turn declarations into options, so that a command names a group of them with one parameter."""

import dataclasses
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, get_args, get_type_hints

import typer
from typer.models import OptionInfo

from lexcli.cli.output import Output
from lexcli.core.seeds import SEED
from lexcli.core.settings import Choice, Number, Parameter, Settings, Value, flag, parameters, spell
from lexcli.core.workers import JOBS

Given = Mapping[str, str | None]
"""Settings as typed. `Annotated[Given, SomeSettings]` makes options that can be swept."""

Keywords = Annotated[dict[str, Any], "keywords"]
"""All of a command's options but those of `Output`, as the keywords of its Python call."""


class Panel(str):
    """In `Annotated[Given, SomeSettings, Panel("…")]`, the heading of those options in the help."""


def option(parameter: Parameter, panel: str = "Settings", sweeps: bool = False) -> Any:
    """The annotation for a declared setting. The option gives its text, or None."""
    choices = parameter.choices if isinstance(parameter, Choice) else ()
    number = "VALUES" if sweeps else "N" if parameter.type is int else "X"
    metavar = number if isinstance(parameter, Number) else "NAME" if choices else "TEXT"
    symbol = f"{parameter.symbol}: " if parameter.symbol else ""
    declared = typer.Option(
        flag(parameter.name),
        help=symbol + _explained(parameter.help, choices, parameter.default),
        metavar=metavar,
        autocompletion=(lambda: list(choices)) if choices else None,
        rich_help_panel=panel,
    )
    return Annotated[list[str] | None, declared] if sweeps else Annotated[str | None, declared]


def names_option(help: str, names: Iterable[str], default: str | None = None) -> Any:
    """An option that takes one of a few names, and completes them. The command checks its value."""
    listed = list(names)
    help = _explained(help, listed, default)
    return typer.Option(help=help, metavar="NAME", autocompletion=lambda: listed)


def _explained(help: str, choices: Sequence[str], default: Value) -> str:
    listed = f" One of: {', '.join(choices)}." if choices else ""
    return help + listed + ("" if default is None else f" By default {spell(default)}.")


def column_option(help: str) -> Any:
    return typer.Option(help=help, metavar="COLUMN")


Label = Annotated[
    list[str] | None,
    typer.Option(
        help="A name for an input, in rows and plots. Give it once for each, in order.",
        metavar="NAME",
    ),
]
Seed: Any = option(SEED, "Running")
Jobs = Annotated[
    str | None, typer.Option("--jobs", "-j", help=JOBS.help, metavar="N", rich_help_panel="Running")
]


def expand(command: Callable[..., None]) -> tuple[inspect.Signature, Callable[..., None]]:
    """The signature that Typer should see, and a call that regroups its arguments for `command`.

    Three kinds of parameter stand for many options: a Settings class, `Annotated[Given, class]`,
    and any other dataclass, whose fields are annotated as options. `Keywords` adds no option.
    """
    declared = inspect.signature(command).parameters
    flat: list[inspect.Parameter] = []
    groups: dict[str, tuple[Callable[[Any], Any], list[str]]] = {}
    for parameter in declared.values():
        if group := _group(parameter.annotation):
            build, members = group
            groups[parameter.name] = build, list(members)
            flat += [
                inspect.Parameter(name, parameter.KEYWORD_ONLY, default=default, annotation=kind)
                for name, (kind, default) in members.items()
            ]
        elif parameter.annotation is not Keywords:
            flat.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    def call(**typed: Any) -> None:
        arguments: dict[str, Any] = {}
        keywords: dict[str, Any] = {}
        for name, parameter in declared.items():
            if name in groups:
                build, members = groups[name]
                given = {member: typed[member] for member in members}
                arguments[name] = built = build(given)
                if not isinstance(built, Output):
                    keywords |= built if isinstance(built, dict) else given
            elif parameter.annotation is Keywords:
                arguments[name] = keywords
            else:
                arguments[name] = typed[name]
                if isinstance(get_args(parameter.annotation)[1], OptionInfo):
                    keywords[name] = typed[name]
        command(**arguments)

    return inspect.Signature(flat), call


def _joined(arguments: Mapping[str, list[str] | None]) -> Given:
    """An option that is repeated gives one list."""
    return {name: ",".join(texts) if texts else None for name, texts in arguments.items()}


def _group(annotation: Any) -> tuple[Callable[[Any], Any], dict[str, tuple[Any, Any]]] | None:
    sweeps = get_args(annotation)[:1] == (Given,)
    kind, *left_out = get_args(annotation)[1:] if sweeps else (annotation,)
    if not isinstance(kind, type) or not dataclasses.is_dataclass(kind):
        return None
    if issubclass(kind, Settings):
        panels = {"Corpus": "Corpus", "Table": "Tables"}
        panel = next((p for n, p in panels.items() if kind.__name__.startswith(n)), "Settings")
        panel = next((each for each in left_out if isinstance(each, Panel)), panel)
        options = {
            name: (option(parameter, panel, sweeps), None)
            for name, parameter in parameters(kind).items()
            if name not in left_out
        }
        return _joined if sweeps else kind.of, options
    hints = get_type_hints(kind, include_extras=True)
    fields = {field.name: (hints[field.name], field.default) for field in dataclasses.fields(kind)}
    return lambda arguments: kind(**arguments), fields
