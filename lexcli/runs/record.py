"""The record beside a result file: what made it, and the seed to carry on with."""

import json
import platform
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from lexcli import __version__
from lexcli.core.errors import InputError
from lexcli.core.outputs import write_text
from lexcli.core.seeds import SEED
from lexcli.core.settings import Value
from lexcli.runs.plan import Plan

FORMAT = 1
_MOST_VALUES_LISTED = 12


@dataclass(frozen=True)
class Record:
    format: int
    command: str
    seed: int
    lone_run: dict[str, Value] | None
    columns: list[str]
    history: list[dict[str, Any]]
    """Each distinct sweep that added rows, with the software that ran it."""

    @classmethod
    def of(cls, plan: Plan, earlier: "Record | None" = None) -> "Record":
        sweep = provenance() | {"runs": plan.runs, "settings": _settings(plan)}
        history = [entry for entry in (earlier.history if earlier else ()) if entry != sweep]
        lone_run = None if plan.lone_run is None else dict(plan.lone_run)
        columns = list(plan.column_types)
        return cls(FORMAT, plan.system.name, plan.seed, lone_run, columns, [*history, sweep])

    @classmethod
    def read(cls, results: Path) -> "Record | None":
        path = record_path(results)
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] <= FORMAT:
                return cls(**stored | {"seed": SEED.check(stored["seed"])})
        except FileNotFoundError:
            return None
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{path} is damaged; restore it, or add --overwrite") from None
        raise InputError(f"{results} was written by a later lexcli; upgrade to add to it")

    def write(self, results: Path) -> None:
        write_text(record_path(results), [json.dumps(asdict(self), indent=2), "\n"])


def record_path(results: Path) -> Path:
    return results.with_name(results.name + ".meta.json")


def provenance() -> dict[str, Any]:
    return {
        "lexcli": __version__,
        "python": platform.python_version(),
        "machine": platform.machine(),
    }


def _settings(plan: Plan) -> dict[str, Any]:
    def outline(values: list[Value]) -> Any:
        if len(values) > _MOST_VALUES_LISTED:
            return {"first": values[0], "last": values[-1], "count": len(values)}
        return values if len(values) > 1 else values[0]

    return {name: outline(values) for name, values in plan.values.items()}
