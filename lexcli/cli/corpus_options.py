"""The arguments and options of the commands that read corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lexcli.cli.output import Output
from lexcli.corpus.settings import ReadingSettings

if TYPE_CHECKING:
    from lexcli.core.outputs import Outputs

Corpora = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Files, folders, quoted patterns such as 'brown/ca*', or - for standard input; each "
        "is one corpus. By default an embedded sample of English.",
        metavar="CORPUS",
    ),
]
Pool = Annotated[
    bool,
    typer.Option("--pool", help="Merge the arguments into one corpus.", rich_help_panel="Corpus"),
]


def check_destinations(
    output: Output, corpora: Sequence[Path], reading: ReadingSettings
) -> "Outputs":
    from lexcli.corpus.sources import inputs_at_risk

    return output.check(inputs_at_risk(corpora, reading, output.file, output.figure))
