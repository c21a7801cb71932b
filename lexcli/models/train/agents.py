"""Trained agents, as plain weights."""

from dataclasses import dataclass

from lexcli.models.train.game import Interface
from lexcli.models.train.networks import Design, Weights
from lexcli.models.train.settings import TrainSettings


def design_of(settings: TrainSettings, interface: Interface) -> Design:
    released = settings.agents == "released"
    return Design(interface, settings.size, settings.hidden, released, settings.temperature)


@dataclass(frozen=True, eq=False)
class Agents:
    """A pair of agents and their critic, with all that it took to make them."""

    settings: TrainSettings
    seed: int
    steps_taken: int
    interface: Interface
    weights: Weights

    @property
    def design(self) -> Design:
        return design_of(self.settings, self.interface)

    def __repr__(self) -> str:
        game = self.settings.env or self.settings.game
        return f"<Agents of {game}, seed {self.seed}, after {self.steps_taken:,} steps>"


class Diverged(ArithmeticError):
    """Training reached numbers that are not finite."""

    def __init__(self, steps_taken: int) -> None:
        super().__init__(f"training diverged within {steps_taken:,} steps")
        self.steps_taken = steps_taken
