"""What the names of a table's columns say about them."""

import re
from functools import cache

from lexcli.core.settings import parameters
from lexcli.models.sweep import MODELS, find_model
from lexcli.runs.system import System
from lexcli.tables.sheet import Sheet

POOL = "none"

_IDENTIFIER = re.compile(r"id|(?!env_)(.*[_./])?(seed|run|trial|repeat|replicate)(_id)?")
_REMARK = re.compile(
    r"_(runtime|timestamp|wandb.*)|(agents|messages|meanings)_file|created|updated|hostname"
    r"|end_time|unnamed:.*"
)
_TRACKED = re.compile(
    r"_.*|(?!env_|(task|model)_id).*[_./](file|id)|runtime|state|status|notes|user|tags|sweep"
)


@cache
def systems() -> list[System]:
    """One of each model."""
    return [find_model(name)() for name in MODELS]


@cache
def known_settings() -> set[str]:
    return {name for system in systems() for name in parameters(system.settings)}


@cache
def known_measures() -> set[str]:
    declared = {name for system in systems() for name in system.measures}
    return declared | {"diversity", "expected_diversity", "probability", "probability_argmax"}


def is_identifier(column: str) -> bool:
    """Whether a column's name says that it numbers runs."""
    return bool(_IDENTIFIER.fullmatch(column))


def is_remark(column: str) -> bool:
    """Whether it says when or where a run was made."""
    return bool(_REMARK.fullmatch(column))


def is_bookkeeping(column: str) -> bool:
    """Whether it is either of those, or is likely to be a tracker's, such as wandb's `state`."""
    return is_identifier(column) or is_remark(column) or bool(_TRACKED.fullmatch(column))


def maker(sheet: Sheet) -> System | None:
    """The model whose rows these are. Older rows lack the settings that it has gained since."""
    for system in systems():
        declared = parameters(system.settings).values()
        if all(p.name in sheet.cells or p.added for p in declared):
            return system
    return None
