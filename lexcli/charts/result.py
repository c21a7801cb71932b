"""What every result of the Python API can do: show itself in a figure or a notebook."""

from abc import ABC, abstractmethod

from lexcli.charts.view import View


class Result(ABC):
    @abstractmethod
    def view(self) -> View:
        """The charts, tables and sentences that a terminal shows."""
