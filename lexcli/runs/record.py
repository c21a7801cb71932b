"""The record beside a result file: what made it, and the seed to carry on with."""

import json
import platform
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lexcli import __version__
from lexcli.core.errors import InputError
from lexcli.core.outputs import RECORD_SUFFIX, write_text
from lexcli.core.seeds import SEED
from lexcli.core.settings import Value
from lexcli.runs.plan import Plan

FORMAT = 2
_MOST_VALUES_LISTED = 12


@dataclass(frozen=True)
class Record:
    format: int
    command: str
    seed: int
    lone_run: dict[str, Value] | None
    columns: list[str]
    """Those that lexcli has written: the settings, `seed`, then the rest."""
    history: list[dict[str, Any]]
    """Each distinct sweep that added rows, with the software that ran it."""
    detail: str | None = None
    """None in format 1, which has neither this nor `sources`."""
    sources: dict[str, str] = field(default_factory=dict)
    """The digest of each of the user's files that defines runs here."""

    def __post_init__(self) -> None:
        if not (
            SEED.check(self.seed) == self.seed is not None
            and isinstance(self.columns, list)
            and "seed" in self.columns
            and all(isinstance(text, str) for text in [*self.columns, *self.sources.values()])
            and all(isinstance(value, Value) for value in (self.lone_run or {}).values())
            and isinstance(self.history, list)
        ):
            raise ValueError

    @property
    def settings(self) -> list[str]:
        return self.columns[: self.columns.index("seed")]

    @classmethod
    def of(cls, plan: Plan, earlier: "Record | None" = None) -> "Record":
        sweep = provenance() | {"runs": plan.runs, "settings": _settings(plan)}
        history = [entry for entry in (earlier.history if earlier else ()) if entry != sweep]
        return cls(
            FORMAT,
            plan.system.name,
            plan.seed,
            dict(plan.lone_run) if plan.lone_run else None,
            list(dict.fromkeys([*plan.column_types, *(earlier.columns if earlier else ())])),
            [*history, sweep],
            plan.system.detail,
            (earlier.sources if earlier else {}) | plan.digests,
        )

    @classmethod
    def read(cls, results: Path) -> "Record | None":
        path = record_path(results)
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] <= FORMAT:
                return cls(**stored)
        except FileNotFoundError:
            return None
        except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InputError(
                f"{path} is damaged, so nothing can be added to {results.name}, whose rows are"
                " untouched. Restore it from a copy, or choose another name"
            ) from None
        raise InputError(f"{results} was written by a later lexcli; upgrade to add to it")

    def write(self, results: Path) -> None:
        text = json.dumps(asdict(self), indent=2)
        write_text(record_path(results), [text, "\n"], holding_lock=True)


def record_path(results: Path) -> Path:
    return results.with_name(results.name + RECORD_SUFFIX)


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
