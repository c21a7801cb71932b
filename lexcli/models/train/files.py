"""Where a training run's agents and messages are written."""

import filecmp
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lexcli.core.errors import SettingError
from lexcli.core.files import PathLike
from lexcli.core.outputs import check_writable, replacing
from lexcli.core.seeds import stable_hash

if TYPE_CHECKING:
    from lexcli.models.train.run import TrainRun


@dataclass(frozen=True)
class Destination:
    """Where the option `save` or `messages` puts its files: at `path`, or in that folder."""

    option: str
    path: Path
    is_folder: bool
    overwrite: bool

    @property
    def column(self) -> str:
        return "agents_file" if self.option == "save" else "messages_file"

    def check(self, resuming: bool) -> None:
        """Fail now, and not after the work. Work that is `resuming` may have made the file."""
        path = self.path
        if not self.is_folder:
            check_writable(self.option, path)
            if self._is_occupied() and not resuming:
                raise self._refusal()
        elif path.is_file():
            raise SettingError(self.option, f"{path} is a file, and several runs need a folder")
        else:
            missing = [place for place in (path, *path.parents) if not place.exists()]
            check_writable(self.option, missing[-1] if missing else path / "run")

    def write(self, run: "TrainRun") -> str | None:
        """Write the run's file and return its name. A run that diverged has none."""
        from lexcli.models.train.storage import write_agents, write_messages

        if run.agents is None:
            return None
        path = self.path
        if self.is_folder:
            # The name follows from the run, so only the same run can ever replace a file.
            mark = stable_hash(repr(run.settings.columns())) >> 32
            path.mkdir(parents=True, exist_ok=True)
            path /= f"{run.seed}-{mark:08x}.{'npz' if self.option == 'save' else 'jsonl'}"
        with replacing(path) as draft:
            if self.option == "save":
                write_agents(draft, run.agents)
            else:
                write_messages(draft, run.messages())
            if self._is_occupied() and not filecmp.cmp(draft, path, shallow=False):
                raise self._refusal()
        return str(path)

    def _is_occupied(self) -> bool:
        return not self.overwrite and self.path.is_file() and self.path.stat().st_size > 0

    def _refusal(self) -> SettingError:
        problem = f"{self.path} exists; choose another name, or add --overwrite"
        return SettingError(self.option, problem)


def prepare_destinations(
    *,
    save: PathLike | None,
    messages: PathLike | None,
    several: bool,
    overwrite: bool,
    resuming: bool = False,
    taken: Iterable[Path] = (),
) -> tuple[Destination, ...]:
    """Check where files are to go. `taken` are the other files that the work reads or writes."""
    places, files = [], {path.resolve() for path in taken}
    for option, given in {"save": save, "messages": messages}.items():
        if given is None:
            continue
        name, path = os.fspath(given), Path(given).expanduser()
        if name in ("", "-"):
            raise SettingError(option, "needs the name of a file or folder")
        if path.resolve() in files:
            raise SettingError(option, f"{name} is named for something else; choose another name")
        is_folder = several or path.is_dir() or name.endswith(("/", os.sep))
        places.append(Destination(option, path, is_folder, overwrite))
        places[-1].check(resuming)
        if not is_folder:
            files.add(path.resolve())
    return tuple(places)
