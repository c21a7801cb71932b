"""What every command shares: grouped options, examples in its help, and errors in one line."""

import os
import shlex
import signal
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import typer
from typer.core import TyperCommand, TyperGroup

from lexcli.cli.options import expand
from lexcli.core.errors import InputError, SettingError
from lexcli.core.settings import Value, flag, spell
from lexcli.core.text import printable
from lexcli.core.wording import spelling


class _PlainHelp:
    """Hides Typer's "<bool>" and "<list[Path]>", which read as something to type."""

    def format_help(self: Any, ctx: Any, formatter: Any) -> None:
        for parameter in self.get_params(ctx):
            if getattr(parameter, "is_flag", True):
                parameter.display_type_rich = lambda ctx: None
        super().format_help(ctx, formatter)  # type: ignore[misc]


class Program(_PlainHelp, TyperGroup):
    pass


class OnceEach(_PlainHelp, TyperCommand):
    """Refuses a repeat of an option that takes one value, where Click would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            for option, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
                if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                    _fail(f"{option.opts[0]}: takes one value, and is given {count} times", 2)
        return super().parse_args(ctx, args)


@dataclass(frozen=True)
class Command:
    function: Callable[..., None]
    examples: tuple[str, ...]

    @property
    def epilog(self) -> str:
        return "\n".join(["[bold]Examples[/]", *self.examples])


def command(*examples: str) -> Callable[[Callable[..., None]], Command]:
    """Declare a command. The tests run its examples, each in an empty folder."""

    def declare(function: Callable[..., None]) -> Command:
        signature, call = expand(function)

        def run(**arguments: Any) -> None:
            from lexcli.cli.status import showing_notes

            try:
                with showing_notes(), spelling(_as_option):
                    call(**arguments)
                sys.stdout.flush()
            except SettingError as error:
                _fail(f"{_as_option(error.name, None)}: {error.problem}", 2)
            except InputError as error:
                _fail(str(error), 2)
            except BrokenPipeError:
                _drop_output()
                raise typer.Exit(0) from None
            except OSError as error:
                _drop_output()
                problem = error.strerror or str(error)
                _fail(f"{error.filename}: {problem}" if error.filename else problem, 1)
            except MemoryError:
                _fail("out of memory; try fewer --jobs or a smaller input", 1)
            except (KeyboardInterrupt, RuntimeError) as error:
                # Ctrl-C inside a wait on a thread can surface as "release unlocked lock".
                stop = error if isinstance(error, KeyboardInterrupt) else error.__context__
                if not isinstance(stop, KeyboardInterrupt):
                    raise
                raise typer.Exit(128 + next(iter(stop.args), signal.SIGINT)) from None

        run.__signature__ = signature  # type: ignore[attr-defined]
        run.__annotations__ = {name: p.annotation for name, p in signature.parameters.items()}
        # Typer keeps a docstring's line breaks, which look ragged at any other width.
        paragraphs = (function.__doc__ or "").split("\n\n")
        run.__doc__ = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        return Command(run, examples)

    return declare


def _as_option(name: str, value: Value) -> str:
    if name.startswith("env_") and name != "env_arg":  # A keyword of the user's game.
        keyword = name.removeprefix("env_")
        return _as_option("env_arg", keyword if value is None else f"{keyword}={spell(value)}")
    if value is None or value is True:
        return flag(name)
    return f"{flag(name)} {shlex.quote(spell(value))}"


def _fail(message: str, status: int) -> NoReturn:
    print("Error:", *map(printable, message.split("\n")), file=sys.stderr)
    raise typer.Exit(status)


def _drop_output() -> None:
    """Python flushes stdout as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
