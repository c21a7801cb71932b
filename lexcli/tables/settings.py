"""How a user's table is read."""

from dataclasses import dataclass

from lexcli.core.settings import Settings, choice, text

DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class EncodingSettings(Settings):
    encoding: str | None = text(
        None, "The files' encoding, such as windows-1252, if they are not Unicode."
    )


@dataclass(frozen=True)
class TableSettings(EncodingSettings):
    delimiter: str | None = choice(
        None, "What separates a table's cells. By default its first lines tell.", *DELIMITERS
    )
    decimal: str | None = choice(
        None, "A table's decimal mark, where a number such as 1.000 leaves doubt.", *DECIMAL_MARKS
    )

    def __post_init__(self) -> None:
        """People also give the mark itself, as to pandas and R."""
        for setting, marks in (("delimiter", DELIMITERS), ("decimal", DECIMAL_MARKS)):
            for name, mark in marks.items():
                if getattr(self, setting) in (mark, repr(mark)[1:-1]):
                    object.__setattr__(self, setting, name)
        super().__post_init__()
