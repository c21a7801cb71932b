"""The settings of a training run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from lexcli.core.errors import SettingError
from lexcli.core.settings import Settings, Value, choice, integer, real, spell, text
from lexcli.runs.presets import Preset

GAMES = tuple(sorted(file.stem for file in (Path(__file__).parent / "games").glob("[a-z]*.py")))

MEASURES: Mapping[str, type] = {
    "steps_taken": int,
    "entropy": float,
    "entropy_argmax": float,
    "success_rate": float,
    "mean_steps": float,
    "status": str,
    "mean_reward": float,
}
"""What a run reports, in column order."""

OWN_GAME_DEFAULTS: Mapping[str, Value] = {"engine": "sb3", "episodes": 100}
"""The defaults that `env` changes: such a game runs in Python, and its episodes can be long."""

_MOST_TRAVEL = 10**7  # Episodes × world radius, which bounds the words that an evaluation keeps.


@dataclass(frozen=True)
class TrainSettings(Settings):
    """Everything but the seed that shapes a run. The defaults are the FiLex paper's."""

    game: str = choice("nav", "The game that the agents play.", *GAMES)
    env: str | None = text(
        None, "Your own Gymnasium environment in place of a game, as ID, MODULE:ID or FILE.py:ID."
    )
    engine: str = choice(
        "numba",
        "What runs PPO: our compiled code, or Stable-Baselines3, which is far slower.",
        "numba",
        "sb3",
    )
    agents: str = choice(
        "released",
        "The networks of the paper's released code, or those printed in its appendix.",
        "released",
        "printed",
    )
    learning_rate: float = real(3e-3, "Adam's step size.", most=1e6, positive=True)
    buffer_size: int = integer(256, "Steps played between updates.", least=2, most=2**20)
    batch_size: int = integer(64, "Steps in a minibatch.", least=2, most=2**15)
    size: int = integer(64, "Words in the lexicon.", least=1, most=4096, symbol="S")
    steps: int = integer(
        50_000, "Steps of training, rounded up to whole buffers.", least=0, most=10**12
    )
    temperature: float = real(
        1.5, "Temperature of the Gumbel-Softmax; lower is nearer one-hot.", least=1e-6, most=1e6
    )
    gamma: float = real(0.9, "Discount of later rewards.", most=1)
    world_radius: float = real(
        9.0, "Farthest start from the goal, in steps (nav).", least=0.01, most=1000
    )
    goal_radius: float = real(1.0, "Radius of the goal, in steps (nav).", most=1000, positive=True)
    reward: str = choice(
        "shaped",
        "base pays 1 at the goal; shaped also pays for each step's approach (nav).",
        "shaped",
        "base",
    )
    episodes: int = integer(3000, "Episodes of evaluation.", least=1, most=10**6)
    epochs: int = integer(10, "Passes over each buffer.", least=1, most=10**4)
    gae_lambda: float = real(0.95, "Decay of generalised advantage estimation.", most=1)
    clip_range: float = real(
        0.2, "How far PPO lets a probability ratio move from 1.", most=1e6, positive=True
    )
    entropy_coefficient: float = real(0.0, "Weight of the bonus for varied actions.", most=1e6)
    value_coefficient: float = real(0.5, "Weight of the critic's loss.", most=1e6)
    max_grad_norm: float = real(0.5, "Gradients are cut to this norm.", most=1e12, positive=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.goal_radius >= self.world_radius:
            raise SettingError(
                "goal_radius",
                f"must be less than the world radius, {spell(self.world_radius)},"
                f" not {spell(self.goal_radius)}",
            )
        if self.episodes * self.world_radius > _MOST_TRAVEL:
            most = int(_MOST_TRAVEL / self.world_radius)
            raise SettingError("episodes", f"must be at most {most:,} in a world of this radius")
        if self.env is not None and self.engine != "sb3":
            raise SettingError("engine", "must be sb3 for your own environment")
        if self.env is not None and self.game != "nav":
            raise SettingError("game", "cannot be chosen along with your own environment")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        if given.get("env") is not None:
            unset = {k: v for k, v in OWN_GAME_DEFAULTS.items() if given.get(k) is None}
            given = {**given, **unset}
        return super().of(given)

    def columns(self) -> dict[str, Value]:
        return super().columns() | ({} if self.env is None else {"game": None})

    @property
    def rollouts(self) -> int:
        """How many times the buffer is filled."""
        return -(-self.steps // self.buffer_size)


TRAIN_PRESETS = {
    "learning-rate": Preset("learning_rate", {"learning_rate": "1e-4:0.1:200"}),
    "buffer-size": Preset("buffer_size", {"buffer_size": "8:32768:600"}),
    "size": Preset("size", {"size": "8:256:400"}),
    "steps": Preset("steps", {"steps": "1e2:1e6:400"}),
}
