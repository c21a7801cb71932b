"""A terminal laboratory for how lexicons and grammars form."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from lexcli.core.errors import InputError as InputError
    from lexcli.core.table import Table as Table
    from lexcli.experiments.compare import compare as compare
    from lexcli.experiments.grammar import grammar as grammar
    from lexcli.experiments.grammar import grammars as grammars
    from lexcli.experiments.lexicon import lexicon as lexicon
    from lexcli.experiments.pareto import pareto as pareto
    from lexcli.experiments.sweeps import sweep as sweep
    from lexcli.experiments.training import load_agents as load_agents
    from lexcli.experiments.training import train as train
    from lexcli.process.simulation import filex as filex

# Each name is loaded on first use, since the command line imports this package to show its help.
_HOMES = {
    "InputError": "core.errors",
    "Table": "core.table",
    "compare": "experiments.compare",
    "filex": "process.simulation",
    "grammar": "experiments.grammar",
    "grammars": "experiments.grammar",
    "lexicon": "experiments.lexicon",
    "load_agents": "experiments.training",
    "pareto": "experiments.pareto",
    "sweep": "experiments.sweeps",
    "train": "experiments.training",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexcli' has no attribute {name!r}")
    return getattr(import_module(f"lexcli.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
