"""A terminal laboratory for how lexicons and grammars form."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from lexcli.core.errors import InputError as InputError
    from lexcli.core.table import Table as Table
    from lexcli.experiments.comparisons.compare import compare as compare
    from lexcli.experiments.fronts.pareto import pareto as pareto
    from lexcli.experiments.grammars.grammar import grammar as grammar
    from lexcli.experiments.grammars.grammar import grammars as grammars
    from lexcli.experiments.lexicons.lexicon import lexicon as lexicon
    from lexcli.experiments.sweeps.sweep import sweep as sweep
    from lexcli.experiments.sweeps.training import load_agents as load_agents
    from lexcli.experiments.sweeps.training import train as train
    from lexcli.process.simulation import filex as filex

# Each name is loaded on first use, since the command line imports this package to show its help.
_HOMES = {
    "InputError": "core.errors",
    "Table": "core.table",
    "compare": "experiments.comparisons.compare",
    "filex": "process.simulation",
    "grammar": "experiments.grammars.grammar",
    "grammars": "experiments.grammars.grammar",
    "lexicon": "experiments.lexicons.lexicon",
    "load_agents": "experiments.sweeps.training",
    "pareto": "experiments.fronts.pareto",
    "sweep": "experiments.sweeps.sweep",
    "train": "experiments.sweeps.training",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lexcli' has no attribute {name!r}")
    return getattr(import_module(f"lexcli.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
