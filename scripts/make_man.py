"""Write man/ from the command tree. Run it after changing any help: python -m scripts.make_man"""

from pathlib import Path

import typer

from lexcli import __version__
from lexcli.cli.app import EXAMPLES, NAMES, build_app, load_command

FOLDER = Path(__file__).resolve().parents[1] / "man"


def roff(text: str) -> str:
    text = text.replace("\\[", "[").replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" * text.startswith(".") + "".join(
        character if character.isascii() else rf"\[u{ord(character):04X}]" for character in text
    )


def describe(parameter) -> list[str]:
    if parameter.param_type_name == "argument":
        names = roff(parameter.metavar or parameter.name.upper())
    else:
        names = ", ".join(rf"\fB{roff(name)}\fR" for name in parameter.opts)
        names += "" if parameter.is_flag else rf" \fI{roff(parameter.metavar or 'VALUE')}\fR"
    return [".TP", names, roff(parameter.help or "")]


def page(name: str, command, examples, usage: str, more: list[str]) -> str:
    paragraphs = command.help.split("\n\n")
    title = name.replace(" ", "-")
    lines = [f'.TH {roff(title.upper())} 1 "" "lexcli {__version__}" "User Commands"']
    lines += [".SH NAME", rf"{roff(title)} \- {roff(paragraphs[0].rstrip('.'))}"]
    lines += [".SH SYNOPSIS", f".B {name}", roff(usage), ".SH DESCRIPTION"]
    lines += ["\n.PP\n".join(map(roff, paragraphs))]
    panels = {}
    for parameter in command.params:
        usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
        panels.setdefault(parameter.rich_help_panel or usual, []).extend(describe(parameter))
    for panel, entries in panels.items():
        lines += [f".SH {panel.upper()}", *entries]
    return "\n".join([*lines, ".SH EXAMPLES", ".nf", *map(roff, examples), ".fi", *more, ""])


def pages() -> dict[str, str]:
    root = typer.main.get_command(build_app())
    found, overview = {}, [".SH COMMANDS"]
    for name in NAMES:
        command = root.commands[name]
        arguments = [
            f"[{p.metavar or p.name.upper()}]{'...' * (p.nargs != 1)}"
            for p in command.params
            if p.param_type_name == "argument"
        ]
        found[f"lexcli-{name}.1"] = page(
            f"lexcli {name}",
            command,
            load_command(name).examples,
            " ".join(["[OPTIONS]", *arguments]),
            [".SH SEE ALSO", ".BR lexcli (1)"],
        )
        overview += [".TP", rf".BR lexcli\-{name} (1)", roff(command.help.split("\n\n")[0])]
    overview += [
        ".SH EXIT STATUS",
        "0 on success, 2 for bad input, 130 after Ctrl-C, and 1 for any other failure.",
    ]
    return found | {"lexcli.1": page("lexcli", root, EXAMPLES, "COMMAND [OPTIONS]", overview)}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*.1"):
        old.unlink()
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, encoding="ascii")
