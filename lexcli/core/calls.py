"""What the calls of the Python API share: settings in their signatures, and a progress bar."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress, unwatched
from lexcli.core.settings import Settings, parameters

Call = TypeVar("Call", bound=Callable[..., Any])
Group = TypeVar("Group", bound=Settings)

_OF_THE_RESULT = {
    "summary": ".summary",
    "columns": ".rows.select(columns)",
    "format": ".rows.text(format)",
    "no_header": ".rows.text(header=False)",
    "output": ".rows.write(path)",
    "figure": ".figure().savefig(path)",
    "figure_size": ".figure(size=...)",
    "title": ".figure(title=...)",
    "chart": ".figure(chart=...)",
}


def public(*groups: type[Settings], sweeps: bool = False) -> Callable[[Call], Call]:
    """Declare a call whose `**keywords` are these settings, each a value or, with `sweeps`, many.

    Its `progress` can then be True or False as well as a callback.
    """

    def declare(function: Call) -> Call:
        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Any:
            for name in (name for name in keywords if name not in signature.parameters):
                if name in _OF_THE_RESULT:
                    raise SettingError(name, f"belongs to the result: use {_OF_THE_RESULT[name]}")
                if not (sweeps or name.startswith("env_")):  # A sweep lists its own model's.
                    listed = ", ".join(signature.parameters)
                    raise SettingError(name, f"is not a setting; the settings are {listed}")
            wanted = keywords.pop("progress", None)
            if wanted is not True:
                return function(*arguments, progress=wanted or unwatched, **keywords)
            with _bar(function.__name__) as progress:
                return function(*arguments, progress=progress, **keywords)

        signature = inspect.signature(function)
        own = {n: p for n, p in signature.parameters.items() if p.kind is not p.VAR_KEYWORD}
        declared = {n: p for group in groups for n, p in parameters(group).items() if n not in own}
        own["progress"] = own["progress"].replace(default=False, annotation=Progress | bool)
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=parameter.default)
            for name, parameter in declared.items()
        ]
        signature = signature.replace(parameters=[*own.values(), *added])
        vars(call).update(__signature__=signature, settings=declared, sweeps=sweeps)
        return cast(Call, call)

    return declare


def take_settings(group: type[Group], keywords: dict[str, Any]) -> Group:
    """Remove one group's settings from a call's keywords, and check them."""
    return group.of({name: keywords.pop(name, None) for name in parameters(group)})


@contextmanager
def _bar(description: str) -> Iterator[Progress]:
    from tqdm import tqdm  # Unlike Rich's bar, it needs no widgets in a notebook.

    with tqdm(total=1, desc=description, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:

        def progress(done: float, total: float) -> None:
            bar.update((min(done / total, 1) if total else bar.n) - bar.n)

        yield progress
        progress(1, 1)
