"""The arguments and options of the commands that read corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from lexcli.cli.output import Output
from lexcli.corpus.settings import ReadingSettings

Corpora = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Files, folders, quoted patterns such as 'brown/ca*', or - for standard input; each "
        "is one corpus. By default an embedded sample of English.",
        metavar="CORPUS",
        show_default=False,
    ),
]
Pool = Annotated[
    bool,
    typer.Option("--pool", help="Merge the arguments into one corpus.", rich_help_panel="Corpus"),
]
Label = Annotated[
    list[str] | None,
    typer.Option(
        help="A name for a corpus, in rows and plots. Give it once for each, in order.",
        metavar="NAME",
        rich_help_panel="Corpus",
        show_default=False,
    ),
]


def check_destinations(output: Output, corpora: Sequence[Path], reading: ReadingSettings) -> None:
    """Refuse bad destinations. Folders are listed only if a destination could be a file in one."""
    from lexcli.corpus.sources import input_files

    at_risk = any(path and path.exists() for path in (output.file, output.figure_file))
    output.check([*corpora, *(input_files(corpora, reading) if at_risk else [])])
