"""Write the stub from which editors complete each call's settings: python -m scripts.make_stub"""

import ast
import builtins
import inspect
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lexcli
from lexcli.core.settings import Choice, Number, Parameter

STUB = Path(lexcli.__file__).with_suffix(".pyi")
_HEAD = """# Written by scripts/make_stub.py.
import os
from collections.abc import Iterable
from typing import Any, Literal
"""


def _annotation(setting: Parameter, sweeps: bool) -> str:
    if isinstance(setting, Number):
        return "float | str | Iterable[float | str] | None" if sweeps else "float | None"
    if type(setting) is Choice:
        return "str | Iterable[str] | None" if sweeps else f"Literal{[*setting.choices]} | None"
    return "str | os.PathLike[str] | None" if type(setting) is Parameter and not sweeps else "Any"


def _imports(module: ast.Module, home: str, definition: ast.FunctionDef) -> Iterator[str]:
    """Of each name in a function's annotations, from where its own module has it."""
    homes = {
        alias.name: node.module
        for node in ast.walk(module)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    for node in ast.walk(definition):
        if isinstance(node, ast.Name) and node.id not in (*dir(builtins), "os"):
            yield f"from {homes.get(node.id, home)} import {node.id}"


def _unquoted(annotation: ast.expr | None) -> ast.expr:
    return ast.parse(ast.unparse(annotation).replace("'", ""), mode="eval").body


def _declaration(call: Any) -> tuple[list[str], str]:
    module = ast.parse(inspect.getsource(sys.modules[call.__module__]))
    *_, definition = (node for node in module.body if getattr(node, "name", None) == call.__name__)
    arguments = definition.args
    definition.decorator_list, definition.body, arguments.kwarg = [], definition.body[:1], None
    definition.returns = _unquoted(definition.returns)
    for place, argument in enumerate(arguments.kwonlyargs):
        if argument.arg == "progress":
            argument.annotation = ast.parse("Progress | bool", mode="eval").body
            arguments.kw_defaults[place] = ast.Constant(False)
    for argument in (node for node in ast.walk(arguments) if isinstance(node, ast.arg)):
        argument.annotation = _unquoted(argument.annotation)
    imports = list(_imports(module, call.__module__, definition))
    for name, setting in call.settings.items():
        annotation = ast.parse(_annotation(setting, call.sweeps), mode="eval").body
        arguments.kwonlyargs.append(ast.arg(name, annotation))
        arguments.kw_defaults.append(ast.Constant(... if call.sweeps else setting.default))
    return imports, ast.unparse(definition)


def stub() -> str:
    imports, definitions = [], []
    for name in lexcli.__all__:
        public = getattr(lexcli, name)
        if inspect.isclass(public):
            imports.append(f"from {public.__module__} import {name} as {name}")
            continue
        needed, definition = _declaration(public)
        imports += [line for line in needed if line.split()[-1] not in lexcli.__all__]
        definitions.append(definition)
    text = "\n".join([_HEAD, *dict.fromkeys(imports), "__version__: str", *definitions])
    for task in (["check", "--fix-only", "--quiet"], ["format"]):
        command = [sys.executable, "-m", "ruff", *task, "--stdin-filename", STUB]
        text = subprocess.check_output(command, input=text, encoding="utf-8", cwd=STUB.parent)
    return text


if __name__ == "__main__":
    STUB.write_text(stub(), "utf-8")
