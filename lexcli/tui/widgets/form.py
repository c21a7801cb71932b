"""A screen's fields, of which only those that apply are on show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from textual.containers import VerticalScroll

from lexcli.core.errors import SettingError
from lexcli.tui.widgets.fields import Field

REST = "*"
"""Stands, in an order of names, for the fields that it does not name."""


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    BORDER_TITLE = "Settings"

    def __init__(
        self,
        fields: Iterable[Field],
        order: Sequence[str],
        hidden: Callable[[Mapping[str, Any]], set[str]],
    ) -> None:
        """`hidden` names the fields that have no effect, given the good ones' values."""
        named = {field.parameter.name: field for field in fields}
        names = sorted(named, key=lambda name: order.index(name if name in order else REST))
        self.fields, self._hidden = {name: named[name] for name in names}, hidden
        super().__init__(*self.fields.values())

    def __getitem__(self, name: str) -> Field:
        return self.fields[name]

    @property
    def shown(self) -> dict[str, Field]:
        return {name: field for name, field in self.fields.items() if field.display}

    @property
    def problem(self) -> str:
        """That of the first bad field, if any."""
        bad = (field for field in self.fields.values() if field.problem)
        return next((f"{field.parameter.label}: {field.problem}" for field in bad), "")

    def read(self) -> dict[str, Any] | None:
        """Every value, or None where any is bad. It marks those. Hidden fields read as defaults."""
        values, problems = {}, {}
        for name, field in self.fields.items():
            try:
                values[name] = field.value
            except SettingError as error:
                problems[name] = error.problem
        hidden = self._hidden(values)
        for name, field in self.fields.items():
            field.mark("" if name in hidden else problems.get(name, ""))
            if field.display == (name in hidden):
                field.display = name not in hidden
            if name in hidden:
                values[name] = field.parameter.default
        return None if self.problem else values
