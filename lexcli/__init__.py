"""A terminal laboratory for how lexicons and grammars form."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from lexcli.analyses.grammar.grammar import grammar as grammar
    from lexcli.analyses.grammar.grammar import grammars as grammars
    from lexcli.analyses.lexicon.lexicon import lexicon as lexicon
    from lexcli.analyses.pareto.pareto import pareto as pareto
    from lexcli.core.errors import InputError as InputError
    from lexcli.models.filex.filex import filex as filex
    from lexcli.models.sweep import sweep as sweep
    from lexcli.models.train.train import load_agents as load_agents
    from lexcli.models.train.train import train as train
    from lexcli.studies.compare.compare import compare as compare
    from lexcli.tables.table import Table as Table

# Each name is loaded on first use, since the command line imports this package to show its help.
_HOMES = {
    "InputError": "core.errors",
    "Table": "tables.table",
    "compare": "studies.compare.compare",
    "filex": "models.filex.filex",
    "grammar": "analyses.grammar.grammar",
    "grammars": "analyses.grammar.grammar",
    "lewis": "models.lewis.lewis",
    "meaning": "analyses.meaning.meaning",
    "memory": "analyses.memory.memory",
    "predict": "studies.predict.predict",
    "report": "studies.report.report",
    "lexicon": "analyses.lexicon.lexicon",
    "load_agents": "models.train.train",
    "pareto": "analyses.pareto.pareto",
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
