"""What `grammar` and `pareto` share: files of classes, and rows by the million."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from lexcli.cli.corpus_options import check_destinations
from lexcli.cli.output import Output
from lexcli.corpus.settings import ReadingSettings


def _file(help: str) -> object:
    return typer.Option(help=help, metavar="FILE", rich_help_panel="Classes")


@dataclass(frozen=True)
class Partitions:
    partition: Annotated[
        Path | None, _file("Your own classes: a symbol, a tab and its class on each line.")
    ] = None
    save_partition: Annotated[
        Path | None, _file("Write the chosen grammar's classes as a file for --partition.")
    ] = None

    def check(self, output: Output, texts: Sequence[Path], reading: ReadingSettings) -> None:
        """Refuse bad destinations, those of `output` included, before the work starts."""
        outputs = check_destinations(output, texts, reading)
        outputs.protect(filter(None, [self.partition]))
        if self.save_partition:
            outputs.claim("save_partition", self.save_partition)


def wants_rows(output: Output) -> bool:
    """Whether the rows are needed. A large vocabulary has millions, which a plot does not show."""
    return not output.summary and (output.kind != "table" or output.columns is not None)
