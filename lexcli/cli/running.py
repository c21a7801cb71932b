"""The options that say how many runs to make, where, and where to keep them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from lexcli.cli.options import Jobs, Seed
from lexcli.cli.output import Output
from lexcli.core.errors import SettingError
from lexcli.core.workers import resolve_jobs

if TYPE_CHECKING:
    from lexcli.core.outputs import Outputs

_PANEL = "Running"
_LEDGER = "outputs.json"


@dataclass(frozen=True)
class Running:
    runs: Annotated[
        str | None,
        typer.Option(help="Runs at each point. By default 1.", metavar="N", rich_help_panel=_PANEL),
    ] = None
    seed: Seed = None
    jobs: Jobs = None
    cluster: Annotated[
        str | None,
        typer.Option(help="Run on this Dask scheduler.", metavar="ADDRESS", rich_help_panel=_PANEL),
    ] = None
    runs_dir: Annotated[
        Path | None,
        typer.Option(
            help="Keep each run's rows in this folder, and reuse those already there.",
            metavar="DIR",
            rich_help_panel=_PANEL,
        ),
    ] = None
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="List the runs, and make none.", rich_help_panel=_PANEL),
    ] = False

    def __post_init__(self) -> None:
        resolve_jobs(self.jobs)


At = Annotated[
    Path | None,
    typer.Option(
        help="Run each row of this table of settings; - is standard input.",
        metavar="FILE",
        rich_help_panel="Tables",
    ),
]
Trace = Annotated[bool, typer.Option("--trace", help="Give the measures over training.")]
EnvArg = Annotated[
    list[str] | None,
    typer.Option(
        help="A keyword for your own game, swept like any setting, as in skew=0,1,2.",
        metavar="NAME=VALUES",
        rich_help_panel="Settings",
    ),
]
KeepFailed = Annotated[
    bool, typer.Option("--keep-failed", help="Count nav's runs under 100% success in τ too.")
]


def _file_option(help: str) -> Any:
    return typer.Option(help=help, metavar="FILE", rich_help_panel="Agents and messages")


@dataclass(frozen=True)
class AgentFiles:
    messages: Annotated[
        str | None,
        _file_option("Write the messages as a corpus in JSON Lines; a folder for several runs."),
    ] = None
    meanings: Annotated[
        str | None,
        _file_option("Write each message with its meaning; a folder for several runs."),
    ] = None
    save: Annotated[
        str | None, _file_option("Keep the trained agents; a folder for several runs.")
    ] = None
    load: Annotated[
        Path | None, _file_option("Evaluate saved agents, or a folder of them, and train none.")
    ] = None


@dataclass(frozen=True)
class KeptRuns:
    """A folder of runs, and an output file that is worked out from them.

    The same command may bring that file up to date, so the folder notes what was written to it.
    """

    folder: Path | None
    output: Output
    purpose: tuple[object, ...] = ()
    """Whatever else decides what the output says about the runs."""

    @classmethod
    def beside(cls, output: Output, runs_dir: Path | None, *purpose: object) -> "KeptRuns":
        return cls(runs_dir or (output.file and output.file.with_suffix(".runs")), output, purpose)

    def check(self, inputs: Iterable[Path] = ()) -> "Outputs":
        file = self.output.file
        if file and self.folder and file.resolve().parent == self.folder.resolve():
            raise SettingError(
                "output", f"{file} is among the kept runs; put it outside {self.folder}"
            )
        return self.output.check(inputs, replaceable=lambda f: self._digest(f) in self._ledger())

    def note_output(self) -> None:
        from lexcli.core.outputs import write_text

        if self.folder and self.output.file:
            digests = {*self._ledger(), self._digest(self.output.file)}
            write_text(self.folder / _LEDGER, [json.dumps(sorted(digests))])

    def _ledger(self) -> list[str]:
        try:
            return list(json.loads((self.folder / _LEDGER).read_bytes())) if self.folder else []
        except (OSError, ValueError, TypeError):
            return []

    def _digest(self, path: Path) -> str:
        shape = (self.output.columns, self.output.no_header, self.output.summary, *self.purpose)
        with path.open("rb") as file:
            return file_digest(
                file, lambda: blake2b(repr(shape).encode(), digest_size=16)
            ).hexdigest()
