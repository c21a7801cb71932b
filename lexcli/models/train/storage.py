"""Agents as files."""

from pathlib import Path
from typing import Any

from lexcli.core.seeds import SEED
from lexcli.models.train.agents import Agents, design_of
from lexcli.models.train.arena import load_rules
from lexcli.models.train.game import Interface
from lexcli.models.train.settings import TrainSettings
from lexcli.runs.archive import pack, read_weights, unpack

FORMAT, VERSION = "lexcli agents", 2


def pack_agents(agents: Agents) -> bytes:
    about = {
        "settings": agents.settings.columns(),
        "seed": agents.seed,
        "steps_taken": agents.steps_taken,
        "interface": agents.interface._asdict(),
    }
    return pack(FORMAT, VERSION, about, agents.weights)


def read_agents(path: Path) -> Agents:
    """The agents in a file. Reading runs no code, and imports no game of the user's."""
    return unpack(path, FORMAT, VERSION, _build)


def _build(about: dict[str, Any], archive: Any) -> Agents:
    settings, sizes = TrainSettings.of(dict(about["settings"])), dict(about["interface"])
    if sizes.pop("discrete", False):  # Format 1 has at most one choice.
        sizes["choices"] = (sizes.pop("actions"),)
    interface = Interface(**sizes).checked()
    if settings.is_built_in and interface != load_rules(settings).interface:
        raise ValueError
    weights = read_weights(archive, design_of(settings, interface).weight_shapes)
    return Agents(
        settings, SEED.check(int(about["seed"])), int(about["steps_taken"]), interface, weights
    )
