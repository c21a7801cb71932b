"""Whether a result file holds the experiment that a plan is part of, and if not, why."""

import math
from pathlib import Path

from lexcli.core.errors import InputError
from lexcli.core.settings import Value, spell
from lexcli.core.wording import mention
from lexcli.runs.lines import Header
from lexcli.runs.plan import Plan
from lexcli.runs.record import Record
from lexcli.runs.stored import Layout

_MOST_LISTED = 6


class OtherExperiment(InputError):
    """A file of results that `overwrite` would start afresh."""


def refusal(path: Path, reason: str, way_in: str = "") -> InputError:
    choice = f"{way_in}. Otherwise choose" if way_in else "Choose"
    return OtherExperiment(
        f"{path} does not hold this experiment: {reason}. {choice} another name, or add"
        f" {mention('overwrite', True)} to discard its rows"
    )


def check_record(path: Path, record: Record, header: Header, plan: Plan) -> None:
    system = plan.system
    if record.command != system.name:
        raise refusal(path, f"it is from lexcli {record.command}")
    if plan.seed_was_given and record.seed != plan.seed:
        reason = f"it has {mention('seed', record.seed)}, not {plan.seed}"
        raise refusal(path, reason, "To add to it, leave the seed out")
    differing = set(record.columns) ^ set(plan.column_types)
    if optional := [name for name in system.optional_columns if name in differing]:
        whose = "it has" if optional[0] in record.columns else "it lacks"
        raise refusal(path, f"{whose} the column {optional[0]}, which comes with an option")
    if foreign := [name for name in record.settings if name not in plan.values]:
        raise refusal(path, f"its runs have the setting {foreign[0]}, and these do not")
    if lost := [name for name in record.columns if header.names.count(name) != 1]:
        raise refusal(
            path,
            f"another program has changed it, and it no longer has one column {lost[0]}",
            "To add to it, save it as comma-separated UTF-8, with every column that lexcli wrote",
        )
    for name, digest in plan.digests.items():
        if record.sources.get(name, digest) != digest:
            reason = f"{name} has changed since its runs were made"
            raise refusal(path, reason, "To add to it, undo the change")


def check_rows(path: Path, record: Record, layout: Layout, plan: Plan) -> None:
    system = plan.system
    # Format 1 does not record the detail, and a trainer's trace has no column of its own.
    traced = layout.has_unfinished_rows or record.detail == "trace"
    if system.trace_column not in system.optional_columns and traced != (system.detail == "trace"):
        how = "with" if traced else "without"
        raise refusal(path, f"it was made {how} {mention('trace', True)}")

    unshared = {n: v for n, v in layout.unshared.items() if n not in plan.tabulated}
    if not unshared:
        return
    stored = {name: sorted(values, key=_in_order) for name, values in unshared.items()}
    reason = "; ".join(
        f"it has {mention(name)} {_listed(theirs)}, not {_listed(plan.values[name])}"
        for name, theirs in stored.items()
    )
    both = {name: [theirs[0], *plan.values[name]] for name, theirs in stored.items()}
    can_list = not any(None in values for values in both.values())
    ways_in = []
    if not can_list or all(len(theirs) == 1 for theirs in stored.values()):
        give = " ".join(mention(n, v[0]) for n, v in stored.items() if v[0] is not None)
        omit = " ".join(mention(n) for n, v in stored.items() if v[0] is None)
        steps = filter(None, [give and f"give {give}", omit and f"leave out {omit}"])
        ways_in.append(f"To carry on, {' and '.join(steps)}")
    if can_list:
        ways_in.append("To add to it, list a stored value along with the new")
        if max(map(len, both.values())) <= _MOST_LISTED:
            lists = (mention(name, ",".join(map(spell, v))) for name, v in both.items())
            ways_in[-1] += ": " + " ".join(lists)
    raise refusal(path, reason, ". ".join(ways_in))


def _in_order(value: Value) -> tuple[float, str]:
    return value if isinstance(value, int | float) else math.inf, str(value)


def _listed(values: list[Value]) -> str:
    spelt = ["unset" if value is None else spell(value) for value in values[:3]]
    return ", ".join(spelt) + (", …" if len(values) > 3 else "")
