"""Whether a result file holds the experiment that a plan is part of, and if not, why."""

from pathlib import Path

from lexcli.core.errors import InputError
from lexcli.core.settings import Value, spell
from lexcli.core.wording import mention
from lexcli.runs.lines import Header
from lexcli.runs.plan import Plan
from lexcli.runs.record import Record
from lexcli.runs.stored import Layout

_MOST_LISTED = 6


def refusal(path: Path, reason: str, way_in: str = "") -> InputError:
    choice = f"{way_in}. Otherwise choose" if way_in else "Choose"
    return InputError(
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
    stored = {name: sorted(values, key=str) for name, values in unshared.items()}
    reason = "; ".join(
        f"it has {mention(name)} {_listed(theirs)}, not {_listed(plan.values[name])}"
        for name, theirs in stored.items()
    )
    both = {name: [*theirs[:1], *plan.values[name]] for name, theirs in stored.items()}
    if any(None in values for values in both.values()):
        raise refusal(path, reason)
    way_in = "To add to it, list a stored value along with the new"
    if max(map(len, both.values())) <= _MOST_LISTED:
        way_in += ": " + " ".join(mention(n, ",".join(map(spell, v))) for n, v in both.items())
    raise refusal(path, reason, way_in)


def _listed(values: list[Value]) -> str:
    spelt = ["unset" if value is None else spell(value) for value in values[:3]]
    return ", ".join(spelt) + (", …" if len(values) > 3 else "")
