"""The agents as a Stable-Baselines3 policy."""

from typing import Any

import torch
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import Tensor, nn

from lexcli.models.train.networks import Design


class Bottleneck(nn.Module):
    """Everything before the action and value heads, which Stable-Baselines3 adds."""

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.sees, self.temperature = design.interface.sees, design.temperature
        self.has_side, self.released = design.interface.side > 0, design.released
        self.layers = nn.ModuleDict(
            {
                name: nn.Linear(inputs, outputs)
                for name, (outputs, inputs) in design.layer_shapes.items()
                if not name.endswith("_head")
            }
        )
        self.latent_dim_pi = design.hidden if self.released else design.receiver_inputs
        self.latent_dim_vf = design.size

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        layers = self.layers
        seen = observations[:, : self.sees] if self.has_side else observations
        logits = layers["sender_words"](layers["sender_hidden"](seen).tanh())
        heard = message = nn.functional.gumbel_softmax(logits, tau=self.temperature)
        if self.has_side:
            heard = torch.cat([message, observations[:, self.sees :]], dim=1)
        if not self.released:
            return heard, message
        critic = layers["critic_wide"](layers["critic_hidden"](seen).tanh())
        return layers["receiver_hidden"](heard).tanh(), critic

    def forward_actor(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[0]

    def forward_critic(self, observations: Tensor) -> Tensor:
        return self.forward(observations)[1]


class BottleneckPolicy(ActorCriticPolicy):
    def __init__(self, *spaces: Any, design: Design, **options: Any) -> None:
        self._design = design
        options["ortho_init"] = design.released
        super().__init__(*spaces, **options)

    def _build_mlp_extractor(self) -> None:
        self.mlp_extractor = Bottleneck(self._design)  # type: ignore[assignment]

    def named_weights(self) -> dict[str, nn.Parameter]:
        """The parameters, under the names of `Agents.weights`."""
        return {
            name.removeprefix("mlp_extractor.layers.").replace("_net.", "_head."): values
            for name, values in self.named_parameters()
        }
