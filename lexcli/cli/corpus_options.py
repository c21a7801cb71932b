"""The arguments and options of the commands that read corpora."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from lexcli.cli.output import Output
from lexcli.core.errors import SettingError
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


def _file(help: str) -> object:
    return typer.Option(help=help, metavar="FILE", rich_help_panel="Classes", show_default=False)


@dataclass(frozen=True)
class Partitions:
    partition: Annotated[
        Path | None, _file("Your own classes: a symbol, a tab and its class on each line.")
    ] = None
    save_partition: Annotated[
        Path | None, _file("Write the chosen grammar's classes as a file for --partition.")
    ] = None

    def check(
        self, output: Output, corpora: Sequence[Path], reading: ReadingSettings, several: bool
    ) -> None:
        """Refuse bad destinations, those of `output` included, before the work starts."""
        from lexcli.core.outputs import check_writable

        inputs = [*corpora, *filter(None, [self.partition])]
        if inputs.count(Path("-")) > 1:
            raise SettingError("corpus", "standard input can be read only once; name a file")
        inputs += files_within(corpora, reading, output.file, self.save_partition)
        output.check(inputs)
        path = self.save_partition
        if path is None:
            return
        if several:
            raise SettingError("save_partition", "takes one corpus: give one, or add --pool")
        check_writable("save_partition", path)
        for other in filter(None, [*inputs, output.file, output.figure]):
            if other.resolve() == path.resolve() or (
                other.exists() and path.exists() and path.samefile(other)
            ):
                raise SettingError("save_partition", f"{path} is in use here; choose another name")
        if path.exists() and path.stat().st_size and not output.overwrite:
            raise SettingError(
                "save_partition", f"{path} exists; choose another name, or add --overwrite"
            )


def files_within(
    corpora: Sequence[Path], reading: ReadingSettings, *destinations: Path | None
) -> list[Path]:
    """The files that will be read from folders, where a destination could be one of them."""
    from lexcli.corpus.folders import is_pattern
    from lexcli.corpus.sources import find_sources

    if not any(path and path.exists() for path in destinations):
        return []
    folders = [corpus for corpus in corpora if corpus.is_dir() or is_pattern(str(corpus))]
    return [
        Path(file.path) for each in find_sources(folders, reading, False) for file in each.files
    ]


def wants_rows(output: Output) -> bool:
    """Whether the rows are needed. A large vocabulary has millions, which a plot does not show."""
    return not output.summary and (output.kind != "table" or output.columns is not None)
