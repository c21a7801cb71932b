"""Import a user's FILE.py or module as it is on disk now.

Python keeps a module for good, and trusts a .pyc whose source has the same size and second. So the
user's files are read at each use, and imported afresh whenever one of them differs.
"""

import ast
import linecache
import re
import sys
import threading
import warnings
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from lexcli.core.errors import SettingError
from lexcli.core.sources import locate

importing = threading.RLock()
"""Hold it to use what an import has registered, before another thread imports another game."""


def is_own(file: str | None) -> bool:
    """Whether a module's file is the user's, as opposed to Python's, a library's or ours."""
    folders = Path(file or "").parents
    libraries = Path(ast.__file__).parent, Path(__file__).parents[3]
    return (file or "").endswith(".py") and not any(
        folder in libraries or folder.name in ("site-packages", "dist-packages")
        for folder in folders
    )


def _find(package: str) -> ModuleSpec | None:
    try:
        return find_spec(package)
    except (ImportError, ValueError):
        return None


def _is_taken(module: str) -> bool:
    package = module.partition(".")[0]
    found = _find(package)
    return package == "__main__" or bool(found and found.origin and not is_own(found.origin))


@cache
def _imports(code: bytes, package: str) -> set[str]:
    """The modules that some code may import, by a statement or as a "module:Class" entry point."""
    names = set()
    with suppress(SyntaxError, ValueError):  # Importing it will say what is wrong.
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                above = package.rsplit(".", node.level - 1)[0] if node.level else ""
                home = ".".join(filter(None, (above, node.module)))
                names |= {f"{home}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                names |= set(re.findall(r"^([\w.]+):\w+$", node.value))
    return names


def _start(setting: str, source: str) -> tuple[Path, str]:
    """The folder that a source's modules are in, and the name of its own."""
    if source.endswith(".py"):
        if not locate(source).is_file():
            raise SettingError(setting, f"there is no file {source}")
        stem = Path(source).stem.replace(".", "_")
        return Path(source).parent, f"{stem}_game" if _is_taken(stem) else stem
    package = source.partition(".")[0]
    found = _find(package)
    is_here = locate(package).is_dir() or locate(f"{package}.py").is_file()
    if is_here or not found or not is_own(found.origin):
        return Path(), source
    return Path(found.origin or "").parents[bool(found.submodule_search_locations)], source


def own_files(setting: str, source: str) -> dict[str, Path]:
    """The user's files that define FILE.py or MODULE, by module: itself, and those it imports."""
    folder, main = _start(setting, source)
    files = {main: Path(source)} if source.endswith(".py") else {}
    wanted = [main]
    for module in wanted:
        path = folder.joinpath(*module.split("."))
        for file in (path / "__init__.py", Path(f"{path}.py")):
            if module not in files and locate(file).is_file() and not _is_taken(module):
                files[module] = file
        parent = module.rpartition(".")[0]
        reached = {parent}
        if module in files:
            package = module if files[module].name == "__init__.py" else parent
            reached |= _imports(locate(files[module]).read_bytes(), package)
        wanted += sorted(reached - {*wanted, ""})
    return files


class _Importer:
    """Serves the modules of one game at a time, from the bytes that were read."""

    def __init__(self) -> None:
        self.code: dict[str, tuple[str, bytes]] = {}
        self.displaced: dict[str, Any] = {}
        """The IDs that the game registered with Gymnasium, and what each stood for before."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.code:
            return None
        file, content = self.code[name]

        class Loader(SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                return self.source_to_code(content, file)

        return spec_from_file_location(name, file, loader=Loader(name, file))

    def switch(self, code: dict[str, tuple[str, bytes]]) -> None:
        for name in {*self.code, *code}:
            sys.modules.pop(name, None)
        for identifier, before in self.displaced.items():
            _registry().pop(identifier, None)
            _registry().update({identifier: before} if before else {})
        self.code, self.displaced = code, {}
        linecache.checkcache()  # Or errors would quote the lines of an older version.
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)


def _registry() -> dict[str, Any]:
    return getattr(sys.modules.get("gymnasium"), "registry", {})


_importer = _Importer()


def forget() -> None:
    """Have the next import run the game's modules afresh."""
    _importer.switch({})


def own_globals() -> list[tuple[str, Any]]:
    """Those of the game that was imported last."""
    loaded = (sys.modules[name] for name in _importer.code if name in sys.modules)
    return [pair for module in loaded for pair in vars(module).items()]


def read_code(setting: str, source: str) -> dict[str, tuple[str, bytes]]:
    paths = {name: locate(file).absolute() for name, file in own_files(setting, source).items()}
    return {name: (str(path), path.read_bytes()) for name, path in paths.items()}


def import_source(setting: str, source: str) -> ModuleType:
    with importing:
        (folder, main), code = _start(setting, source), read_code(setting, source)
        if code and code != _importer.code:
            _importer.switch(code)
        if (place := str(locate(folder).absolute())) not in sys.path:
            sys.path.append(place)  # For imports that reading the code does not reveal.
        before = dict(_registry())
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*Overriding environment")
                return import_module(main)
        except Exception as error:
            raise SettingError(setting, f"cannot import {source}: {describe(error)}") from error
        finally:
            for identifier, spec in _registry().items() if code and before else ():
                if spec is not before.get(identifier):
                    _importer.displaced.setdefault(identifier, before.get(identifier))


OLD_GYM = (
    "lexcli plays Gymnasium's API, not the old Gym's. Import gymnasium in place of gym, and"
    " subclass gymnasium.Env. Have reset(self, *, seed=None, options=None) call"
    " super().reset(seed=seed) and return (observation, info). Have step return (observation,"
    " reward, terminated, truncated, info)"
)


def describe(error: BaseException) -> str:
    """An error in the user's code, and the last of their lines that it came through."""
    if isinstance(error, ModuleNotFoundError) and error.name == "gym":
        return OLD_GYM
    place, trace = "", error.__traceback__
    while trace:
        if is_own(file := trace.tb_frame.f_code.co_filename):
            place = f" ({Path(file).name}, line {trace.tb_lineno})"
        trace = trace.tb_next
    return f"{type(error).__name__}: {str(error).strip()}".removesuffix(": ") + place
