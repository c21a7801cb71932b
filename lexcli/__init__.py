"""A terminal laboratory for how lexicons and grammars form."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Each name is loaded on first use, since the command line imports this package to show its help.
# Editors read __init__.pyi, which scripts/make_stub.py writes.
_HOMES = {
    "InputError": "core.errors",
    "Table": "tables.table",
    "compare": "studies.compare.compare",
    "filex": "models.filex.filex",
    "grammar": "analyses.grammar.grammar",
    "grammars": "analyses.grammar.grammar",
    "lewis": "models.lewis.lewis",
    "lexicon": "analyses.lexicon.lexicon",
    "load_agents": "models.train.train",
    "meaning": "analyses.meaning.meaning",
    "memory": "analyses.memory.memory",
    "pareto": "analyses.pareto.pareto",
    "predict": "studies.predict.predict",
    "report": "studies.report.report",
    "sweep": "models.sweep",
    "train": "models.train.train",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexcli' has no attribute {name!r}")
    return getattr(import_module(f"lexcli.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
