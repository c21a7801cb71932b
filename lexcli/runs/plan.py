"""A sweep's runs, in order, with their seeds. Any stretch of them is computed when it is needed."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexcli.core.arrays import Bits, Integers
from lexcli.core.errors import InputError, SettingError
from lexcli.core.hashing import scramble
from lexcli.core.progress import notes
from lexcli.core.seeds import SEED_LIMIT, resolve_seed, stable_hash
from lexcli.core.settings import Number, Parameter, Value, lookup, spell
from lexcli.core.sources import Sources
from lexcli.core.wording import mention
from lexcli.runs.grids import parse_values
from lexcli.runs.presets import Preset
from lexcli.runs.system import Columns, System
from lexcli.tables.table import Table

MOST_RUNS = 10**7
CHUNK = 20_000

RUNS = Number(
    name="runs", default=1, help="Runs at each point.", least=1, most=MOST_RUNS, whole=True
)


@dataclass(frozen=True, eq=False)
class Plan:
    system: System
    values: Mapping[str, list[Value]]
    """Each setting's values. Those in `axes` form a grid, and the last changes fastest."""
    links: Mapping[str, str]
    """Settings whose values go one for one with another's."""
    runs: int
    seed: int
    seed_was_given: bool
    lone_run: Mapping[str, Value] | None
    """The settings of the run that takes `seed` itself, so that a row's seed gives it again."""
    tabulated: Collection[str] = ()
    """The settings that come from the rows of a table."""
    row_seeds: Integers | None = None
    """Each run's seed, where that table has them."""
    sources: Sources | None = None

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of all that defines the runs beyond their settings."""
        return {**(self.sources.digests if self.sources else {}), **self.system.defining_digests}

    @property
    def defaults(self) -> dict[str, Value]:
        return {name: parameter.default for name, parameter in self.system.parameters.items()}

    @cached_property
    def axes(self) -> list[str]:
        return [n for n, values in self.values.items() if len(values) > 1 and n not in self.links]

    @property
    def column_types(self) -> dict[str, type]:
        settings = {name: parameter.type for name, parameter in self.system.parameters.items()}
        files = {self.system.files[option].column: str for option in self.system.kept}
        return {**settings, "seed": int, **self.system.measures, **files}

    def __len__(self) -> int:
        return self.runs * math.prod(len(self.values[name]) for name in self.axes)

    def chunks(self) -> Iterator[Integers]:
        """The positions of all runs, a stretch at a time."""
        for first in range(0, len(self), CHUNK):
            yield np.arange(first, min(first + CHUNK, len(self)))

    def rows(self) -> Iterator[Table]:
        """The settings and seed of every run."""
        for positions in self.chunks():
            yield Table.from_arrays(self.at(positions))

    def at(self, positions: Integers) -> Columns:
        """The settings and seeds of the runs at these positions."""
        point, repeat = np.divmod(positions, self.runs)
        places, repeats_so_far = {}, np.array(self.runs)
        for name in reversed(self.axes):
            point, places[name] = np.divmod(point, len(self.values[name]))
            # A value that is listed again goes on counting its repeats.
            earlier, total = (counts[places[name]] for counts in self._occurrences[name])
            repeat, repeats_so_far = repeat + earlier * repeats_so_far, repeats_so_far * total
        columns = {}
        for name, values in self.arrays.items():
            place = places.get(self.links.get(name, name))
            columns[name] = values.repeat(len(positions)) if place is None else values[place]
        if self.row_seeds is not None:
            return columns | {"seed": self.row_seeds[positions]}
        return columns | {"seed": self._seeds(columns, repeat)}

    def _seeds(self, columns: Columns, repeat: Integers) -> Integers:
        points = fingerprint(self.system.parameters, columns)
        first = scramble(points ^ np.uint64(stable_hash(self.seed))) % np.uint64(SEED_LIMIT)
        seeds: Integers = (first.astype(np.int64) + repeat) % SEED_LIMIT
        if self.lone_run is not None:
            lone = {
                name: as_column([self.lone_run.get(name, parameter.default)], parameter.type)
                for name, parameter in self.system.parameters.items()
            }
            seeds[(points == fingerprint(self.system.parameters, lone)) & (repeat == 0)] = self.seed
        return seeds

    @cached_property
    def arrays(self) -> Columns:
        types = self.column_types
        return {name: as_column(values, types[name]) for name, values in self.values.items()}

    @cached_property
    def _occurrences(self) -> dict[str, tuple[Integers, Integers]]:
        """For each value of each axis, how often it is listed before that place, and in all."""
        found = {}
        for name in self.axes:
            together = {n: a for n, a in self.arrays.items() if self.links.get(n, n) == name}
            declared = {n: self.system.parameters[n] for n in together}
            lone_number = len(together) == 1 and together[name].dtype != object
            points = together[name] if lone_number else fingerprint(declared, together)
            _, kinds, totals = np.unique(points, return_inverse=True, return_counts=True)
            ranks = np.argsort(np.argsort(kinds, kind="stable"))
            found[name] = ranks - (np.cumsum(totals) - totals)[kinds], totals[kinds]
        return found


def as_column(values: list[Any], kind: type) -> NDArray[Any]:
    return np.array(values, object if kind is str or None in values else kind)


def fingerprint(declared: Mapping[str, Parameter], columns: Columns) -> Bits:
    """64 bits for each run's settings. Defaults add nothing, so a new setting moves no seed."""
    total = np.zeros(len(next(iter(columns.values()))), np.uint64)
    for name, parameter in declared.items():
        cells = columns[name]
        changed = np.flatnonzero(cells != parameter.default)
        if not len(changed):
            continue
        if cells.dtype.kind in "if":
            bits = cells[changed].astype(np.float64).view(np.uint64)
        else:
            bits = np.array(
                [stable_hash(spell(cell)) for cell in cells[changed].tolist()], np.uint64
            )
        total[changed] += scramble(scramble(bits) + np.uint64(stable_hash(name)))
    return total


def plan_sweep(
    system: System,
    given: Mapping[str, object],
    *,
    preset: Preset | None = None,
    at: Table | None = None,
    runs: object = None,
    seed: object = None,
) -> Plan:
    """Check a sweep and lay it out. `at` and `given` override the preset, except where None.

    Each row of `at` is a point, which is crossed with the other settings.
    """
    declared, table = system.parameters, dict(at.columns if at else {})
    if preset and preset.swept in table:
        raise SettingError("preset", f"sweeps {preset.swept}, which is a column of {mention('at')}")
    wanted = {n: value for n, value in preset.values.items() if n not in table} if preset else {}
    wanted |= {name: value for name, value in given.items() if value is not None}  # type: ignore[misc]
    values = {name: parse_values(lookup(declared, name), value) for name, value in wanted.items()}
    for name in (name for name in table if name in values):
        raise SettingError(name, f"is also a column of {mention('at')}; give it in one place")
    repeats = RUNS.check(RUNS.default if runs is None else runs)
    count = repeats * math.prod(map(len, values.values())) * len(at or [{}])
    if count > MOST_RUNS:
        factors = [f"{len(v):,} of {mention(name)}" for name, v in values.items() if len(v) > 1]
        raise InputError(
            f"{' × '.join([*factors, f'{repeats:,} runs'])} is past the limit of {MOST_RUNS:,} runs"
            " in a sweep; split it up"
        )
    seeds = table.pop("seed", None)
    if seeds is not None and (seed is not None or count > len(seeds)):
        raise SettingError(
            "at", "has each run's seed; to sweep, repeat or seed its rows, remove that column"
        )

    links = {}
    for name, factor in preset.linked.items() if preset else ():
        if preset and name not in (*values, *table):
            multiples = [f"{factor * value:.12g}" for value in values[preset.swept]]  # type: ignore[operator]
            values[name] = parse_values(lookup(declared, name), multiples)
            links[name] = preset.swept

    # Rules between settings are bounds, so they hold everywhere if they hold at the corners.
    for corner in product(*map(_extremes, values.values())):
        fixed = dict(zip(values, corner, strict=True))
        points = [system.settings.of(fixed | row).columns() for row in list(Table(table)) or [{}]]
    settled = {name: [point.get(name) for point in points] for name in declared}
    varying = [name for name, cells in settled.items() if len(set(cells)) > 1]
    if len(points) > 1:
        axis, *others = varying or [next(name for name in declared if name not in values)]
        links |= dict.fromkeys(others, axis)
        values |= {name: settled[name] for name in (axis, *others)}
    values = {n: values[n] if len(values.get(n, ())) > 1 else v[:1] for n, v in settled.items()}
    note_idle_settings(declared, values)
    return Plan(
        system,
        values,
        links,
        repeats,
        resolve_seed(seed if seeds is None else seeds[0]),
        seed_was_given=seed is not None,
        lone_run=points[0] if count == 1 else None,
        tabulated=tuple(table),
        row_seeds=None if seeds is None else np.array(seeds),
    )


def _extremes(values: list[Any]) -> list[Any]:
    if set(map(type, values)) <= {int, float}:
        return [*dict.fromkeys([min(values), max(values)])]
    return [*dict.fromkeys(values)]


def note_idle_settings(
    declared: Mapping[str, Parameter], values: Mapping[str, list[Value]]
) -> None:
    """They are not refused, as any row of a sweep over games must run again with its settings."""
    for name, parameter in declared.items():
        for other, needed in parameter.when.items():
            if set(values[name]) != {parameter.default} and set(needed).isdisjoint(values[other]):
                notes.warning(
                    "%s has no effect without %s.", mention(name), mention(other, needed[0])
                )
