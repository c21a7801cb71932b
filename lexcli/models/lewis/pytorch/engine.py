"""Drive the PyTorch model, or a user's version of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from lexcli.core.arrays import Booleans, Integers
from lexcli.models.lewis.batches import Batch
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.pytorch.model import Game
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.weights import Weights


class TorchEngine:
    updates_at_once = 1
    episodes_at_once = 256

    def __init__(self, settings: LewisSettings, objects: Objects, game: Any) -> None:
        self._settings, self._objects, self._game = settings, objects, game
        self._features = torch.from_numpy(objects.features)
        self._adam = torch.optim.Adam(game.parameters(), settings.learning_rate)
        self.updates, self.loss = 0, float("nan")

    def _one_hot(self, objects: Integers) -> torch.Tensor:
        blank = torch.zeros(*objects.shape, sum(self._objects.values))
        return blank.scatter_(2, self._features[torch.from_numpy(objects)], 1.0)

    def train(self, batches: Batch, report: Callable[[float], None]) -> bool:
        episodes = self._settings.batch_size
        self._game.train()
        for first in range(0, len(batches.objects), episodes):
            objects, noise = batches.rows(first, episodes)
            by_position = torch.from_numpy(noise).view(episodes, self._settings.length, -1)
            loss = self._game(self._one_hot(objects), by_position)
            if not loss.isfinite():
                return False
            self._adam.zero_grad()
            loss.backward()
            self._adam.step()
            self.updates, self.loss = self.updates + 1, loss.item()
        return True

    def play(self, objects: Integers) -> tuple[Integers, Integers, Booleans]:
        with torch.no_grad():
            symbols, lengths, correct = self._game.eval().play(self._one_hot(objects))
        return symbols.numpy(), lengths.numpy(), correct.numpy()

    def weights(self) -> Weights:
        return {name: values.numpy().copy() for name, values in self._game.state_dict().items()}

    def gradients(self) -> Weights:
        # With a length of 1 the sender embeds no symbol, so that gradient is None.
        return {
            name: (torch.zeros_like(values) if values.grad is None else values.grad).numpy().copy()
            for name, values in self._game.named_parameters()
        }


@contextmanager
def open_engine(
    settings: LewisSettings, objects: Objects, weights: Weights, seed: int, model: Any = None
) -> Iterator[TorchEngine]:
    """A `model` of the user's draws its own weights, from `seed`."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # More would change the sums.
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            game = (model or Game)(settings, objects.values)
            if model is None:
                game.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})
            yield TorchEngine(settings, objects, game)
    finally:
        torch.set_num_threads(threads)
