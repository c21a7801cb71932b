"""The Lewis game in plain PyTorch. To try another architecture, copy this file, change it, and pass
your `Game` to `lexcli.lewis(model=Game)`.

A message is a tensor of episodes × positions × choices, whose rows are one-hot or soft. Choice
number `size` is the end mark.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from lexcli.models.lewis.settings import LewisSettings


class Sender(nn.Module):
    def __init__(self, settings: LewisSettings, features: int) -> None:
        super().__init__()
        self.settings = settings
        self.see = nn.Linear(features, settings.hidden)
        self.start = nn.Parameter(0.01 * torch.randn(settings.embedding))
        self.embed = nn.Embedding(settings.choices, settings.embedding)
        self.cell = nn.GRUCell(settings.embedding, settings.hidden)
        self.choose = nn.Linear(settings.hidden, settings.choices)

    def forward(self, targets: Tensor, noise: Tensor | None) -> tuple[Tensor, Tensor]:
        """The messages, and the log-probabilities that each symbol was chosen from."""
        state, last = self.see(targets), self.start.expand(len(targets), -1)
        symbols, distributions = [], []
        for position in range(self.settings.length):
            state = self.cell(last, state)
            logits = self.choose(state).log_softmax(1)
            symbol = self.pick(logits, None if noise is None else noise[:, position])
            last = symbol @ self.embed.weight
            symbols.append(symbol)
            distributions.append(logits)
        return torch.stack(symbols, 1), torch.stack(distributions, 1)

    def pick(self, logits: Tensor, noise: Tensor | None) -> Tensor:
        if noise is None:
            symbol = logits.argmax(1)
        elif self.settings.estimator == "gumbel":
            return ((logits + noise) / self.settings.temperature).softmax(1)
        else:
            symbol = (logits.exp().cumsum(1)[:, :-1] <= noise).sum(1)
        return functional.one_hot(symbol, self.settings.choices).to(logits.dtype)


class Receiver(nn.Module):
    def __init__(self, settings: LewisSettings) -> None:
        super().__init__()
        self.embed = nn.Embedding(settings.size + 1, settings.embedding)
        self.read = nn.GRU(settings.embedding, settings.hidden, batch_first=True)

    def forward(self, messages: Tensor) -> Tensor:
        """The state after each symbol, and after an end mark that follows them all."""
        symbols = messages @ self.embed.weight[: messages.shape[2]]
        end = self.embed.weight[-1].expand(len(messages), 1, -1)
        states: Tensor = self.read(torch.cat([symbols, end], 1))[0]
        return states


class Reconstruct(nn.Module):
    def __init__(self, settings: LewisSettings, values: Sequence[int]) -> None:
        super().__init__()
        self.values = list(values)
        self.head = nn.Linear(settings.hidden, sum(values))

    def forward(self, states: Tensor, objects: Tensor) -> tuple[Tensor, Tensor]:
        """The loss of each answer, and whether it is right. Both are episodes × answers."""
        losses, correct = [], []
        guesses, targets = self.head(states), objects[:, :1]
        parts = (whole.split_with_sizes(self.values, 2) for whole in (guesses, targets))
        for logits, target in zip(*parts, strict=True):
            losses.append(-(logits.log_softmax(2) * target).sum(2))
            correct.append(logits.argmax(2) == target.argmax(2))
        return torch.stack(losses).mean(0), torch.stack(correct).all(0)


class Discriminate(nn.Module):
    def __init__(self, settings: LewisSettings, values: Sequence[int]) -> None:
        super().__init__()
        self.head = nn.Linear(sum(values), settings.hidden)

    def forward(self, states: Tensor, objects: Tensor) -> tuple[Tensor, Tensor]:
        scores = states @ self.head(objects).tanh().mT
        return -scores.log_softmax(2)[..., 0], (scores[..., :1] > scores[..., 1:]).all(2)


class Game(nn.Module):
    """`objects` are joined one-hot vectors, as episodes × candidates × features, target first."""

    def __init__(self, settings: LewisSettings, values: Sequence[int]) -> None:
        """`values` has the number of values of each attribute."""
        super().__init__()
        self.settings = settings
        self.sender = Sender(settings, sum(values))
        self.receiver = Receiver(settings)
        self.task = (Reconstruct if settings.task == "reconstruct" else Discriminate)(
            settings, values
        )
        self.updates, self.baseline = 0, 0.0

    def forward(self, objects: Tensor, noise: Tensor) -> Tensor:
        """What training minimises. `noise` is episodes × positions × (1 uniform, or Gumbels)."""
        messages, logits = self.sender(objects[:, 0], noise)
        if self.settings.estimator == "gumbel":
            return self.expected_loss(messages, objects)
        return self.reinforce(messages, logits, objects)

    def play(self, objects: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The likeliest symbols, how many of them come before the end, and who was understood."""
        messages, _ = self.sender(objects[:, 0], None)
        lengths, _, correct = self.answer(messages, objects)
        return messages.argmax(2), lengths, correct

    def answer(self, messages: Tensor, objects: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The length of each one-hot message, and the loss and rightness of the answer to it."""
        lengths = (messages.argmax(2) != self.settings.size).cumprod(1).sum(1)
        states = self.receiver(messages)[torch.arange(len(messages)), lengths]
        losses, correct = self.task(states[:, None], objects)
        return lengths, losses[:, 0], correct[:, 0]

    def reinforce(self, messages: Tensor, logits: Tensor, objects: Tensor) -> Tensor:
        lengths, losses, _ = self.answer(messages, objects)
        chosen = torch.arange(self.settings.length) <= lengths[:, None]
        log_probability = ((logits * messages).sum(2) * chosen).sum(1)
        entropy = -((logits.exp() * logits).sum(2) * chosen).sum(1)
        costs = losses.detach() + self.settings.symbol_cost * (lengths + 1)
        advantages = costs - self.baseline
        self.updates += 1
        self.baseline += (costs.mean().item() - self.baseline) / self.updates
        bonus = self.settings.entropy_coefficient * entropy / (lengths + 1)
        return (losses + advantages * log_probability - bonus).mean()

    def expected_loss(self, messages: Tensor, objects: Tensor) -> Tensor:
        states = self.receiver(messages)
        if self.settings.ending == "fixed":
            losses: Tensor = self.task(states[:, -1:], objects)[0]
            return losses.mean()
        losses = self.task(states, objects)[0]
        costs = losses + self.settings.symbol_cost * torch.arange(1, self.settings.length + 2)
        ends = functional.pad(messages[..., -1], (0, 1), value=1.0)
        reached = functional.pad((1 - ends[:, :-1]).cumprod(1), (1, 0), value=1.0)
        return torch.mean((reached * ends * costs).sum(1))
