"""Where the files that a run leaves, such as its agents and messages, are written."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lexcli.core.files import PathLike
from lexcli.core.outputs import Outputs, replacing
from lexcli.core.seeds import stable_hash
from lexcli.runs.system import System
from lexcli.tables.table import Row


@dataclass(frozen=True)
class Destination:
    """Where one option puts its files: at `path`, or in that folder."""

    option: str
    path: Path
    is_folder: bool

    def holds(self, name: str | None) -> bool:
        """Whether the file that a stored row names is here."""
        if name is None or not Path(name).is_file():
            return False
        place = Path(name).parent if self.is_folder else Path(name)
        return place.resolve() == self.path.resolve()


@dataclass(frozen=True)
class RunFiles:
    system: System
    destinations: tuple[Destination, ...]
    digests: Mapping[str, str]
    """Of what defines the runs beyond their settings."""

    @classmethod
    def of(
        cls,
        system: System,
        names: Mapping[str, PathLike | None],
        several: bool,
        digests: Mapping[str, str],
    ) -> "RunFiles":
        """`system` of the result keeps the files that are named."""
        destinations = []
        for option in system.files:
            if (name := names.get(option)) is not None:
                text = os.path.expanduser(name)  # noqa: PTH111
                is_folder = text != "" and (several or Path(text).is_dir() or text[-1] in "/\\")
                destinations.append(Destination(option, Path(text or "-"), is_folder))
        kept = tuple(each.option for each in destinations)
        return cls(replace(system, kept=kept), tuple(destinations), digests)

    @property
    def by_column(self) -> dict[str, Destination]:
        return {self.system.files[each.option].column: each for each in self.destinations}

    def claim(self, outputs: Outputs, own: Collection[str] = ()) -> None:
        """Check the destinations. The files of the `own` options are those of the stored run."""
        for each in sorted(self.destinations, key=lambda each: each.is_folder):
            if each.is_folder:
                outputs.claim_folder(each.option, each.path)
            else:
                is_own = each.option in own
                outputs.claim(each.option, each.path, replaceable=lambda _: is_own)  # noqa: B023

    def write(self, run: Row, contents: Mapping[str, bytes | None]) -> Row:
        """Write the files of the run with these settings and seed, and give their columns."""
        names: Row = dict.fromkeys(self.by_column)
        for column, destination in self.by_column.items():
            if (content := contents[destination.option]) is None:
                continue
            path = destination.path
            if destination.is_folder:
                path.mkdir(parents=True, exist_ok=True)
                path /= self._stem(run) + self._suffix(destination.option)
            with replacing(path) as draft:
                draft.write_bytes(content)
            names[column] = str(path)
        return names

    def _suffix(self, option: str) -> str:
        """No two kinds of file have the same, so that they can share a folder."""
        suffix = self.system.files[option].suffix
        first = next(name for name, kind in self.system.files.items() if kind.suffix == suffix)
        return suffix if option == first else f".{option}{suffix}"

    def _stem(self, run: Row) -> str:
        """It follows from all that defines the run, so only the same run can replace a file."""
        declared = self.system.parameters
        settings = {
            name: value
            for name, value in run.items()
            if name != "seed"
            and not (name in declared and declared[name].added and value == declared[name].default)
        }
        return f"{run['seed']}-{stable_hash(repr(settings), *self.digests.values()) >> 32:08x}"
