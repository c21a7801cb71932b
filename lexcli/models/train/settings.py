"""The settings of a training run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from lexcli.core.errors import SettingError
from lexcli.core.settings import (
    Choice,
    Keyword,
    Parameter,
    Settings,
    Value,
    choice,
    declare,
    integer,
    parameters,
    real,
    spell,
)
from lexcli.core.wording import mention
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

OWN_GAME_DEFAULTS: Mapping[str, Value] = {"episodes": None}
"""The defaults for a user's own game, whose episodes can last a step or a thousand."""

KEYWORD = "env_"
"""What comes before the name of a keyword of the user's game, to make that of a setting."""

_MOST_TRAVEL = 10**7  # Episodes × world radius, which bounds the words that an evaluation keeps.


@dataclass(frozen=True, kw_only=True)
class _GameName(Choice):
    @property
    def allowed(self) -> str:
        return f"{super().allowed}, or a FILE.py"

    def _convert(self, given: Any) -> Value:
        name = Parameter._convert(self, given)
        return name if str(name).endswith(".py") else super()._convert(given)


@dataclass(frozen=True, kw_only=True)
class _EnvironmentName(Parameter):
    @property
    def allowed(self) -> str:
        return "ID, MODULE:NAME or FILE.py:NAME; or in Python a class, or a function that makes one"

    def _convert(self, given: Any) -> Value:
        from lexcli.models.train.own.makers import as_maker

        return as_maker(given) if callable(given) or isinstance(given, str) else None


_NAV = {"game": ("nav",)}


@dataclass(frozen=True, eq=False)
class TrainSettings(Settings):
    """Everything but the seed that shapes a run. The defaults are the FiLex paper's."""

    game: str = declare(
        _GameName(default="nav", help="The game to play, or a FILE.py of rules.", choices=GAMES)
    )
    env: str | None = declare(
        _EnvironmentName(
            default=None,
            help="A Gymnasium environment in place of a game: an ID, or FILE.py:NAME or MODULE:NAME"
            " with a class or an ID.",
        )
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
        9.0, "Farthest start from the goal, in steps (nav).", least=0.01, most=1000, when=_NAV
    )
    goal_radius: float = real(
        1.0, "Radius of the goal, in steps (nav).", most=1000, positive=True, when=_NAV
    )
    reward: str = choice(
        "shaped",
        "base pays 1 at the goal; shaped also pays for each step's approach (nav).",
        "shaped",
        "base",
        when=_NAV,
    )
    episodes: int | None = integer(
        3000,
        "Episodes of evaluation; for your own game, enough to count its words.",
        least=1,
        most=10**6,
    )
    epochs: int = integer(10, "Passes over each buffer.", least=1, most=10**4)
    gae_lambda: float = real(0.95, "Decay of generalised advantage estimation.", most=1)
    clip_range: float = real(
        0.2, "How far PPO lets a probability ratio move from 1.", most=1e6, positive=True
    )
    entropy_coefficient: float = real(0.0, "Weight of the bonus for varied actions.", most=1e6)
    value_coefficient: float = real(0.5, "Weight of the critic's loss.", most=1e6)
    max_grad_norm: float = real(0.5, "Gradients are cut to this norm.", most=1e12, positive=True)
    hidden: int = integer(32, "Units in each hidden layer.", least=1, most=1024, added=True)

    _keywords: ClassVar[Mapping[str, Value]] = {}  # Not a field: `of` gives an instance its own.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.goal_radius >= self.world_radius:
            raise SettingError(
                "goal_radius",
                f"must be less than the world radius, {spell(self.world_radius)},"
                f" not {spell(self.goal_radius)}",
            )
        if (self.episodes or 0) * self.world_radius > _MOST_TRAVEL:
            most = int(_MOST_TRAVEL / self.world_radius)
            raise SettingError("episodes", f"must be at most {most:,} in a world of this radius")
        if self.env is not None and self.game != "nav":
            raise SettingError("game", f"cannot be chosen along with {mention('env')}")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Those named env_NAME are passed to the user's game as NAME."""
        named = {name: given[name] for name in sorted(given) if name.startswith(KEYWORD)}
        settings = super().of({name: value for name, value in given.items() if name not in named})
        keywords = {n: Keyword(name=n).check(v) for n, v in named.items() if v is not None}
        if keywords and settings.is_built_in:
            problem = f"is for your own game, named by {mention('env')} or as a FILE.py"
            raise SettingError("env_arg", problem)
        vars(settings)["_keywords"] = keywords
        if not settings.is_built_in:
            vars(settings).update({n: v for n, v in OWN_GAME_DEFAULTS.items() if not given.get(n)})
        return settings

    def columns(self) -> dict[str, Value]:
        return {
            **super().columns(),
            **({} if self.env is None else {"game": None}),
            **self._keywords,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TrainSettings) and self.columns() == other.columns()

    def __hash__(self) -> int:
        return hash(tuple(self.columns().items()))

    @property
    def is_built_in(self) -> bool:
        return self.env is None and self.game in GAMES

    @property
    def game_keywords(self) -> dict[str, Value]:
        """What the game is made with."""
        if not self.is_built_in:
            return {name.removeprefix(KEYWORD): value for name, value in self._keywords.items()}
        declared = parameters(type(self)).items()
        return {n: getattr(self, n) for n, p in declared if self.game in p.when.get("game", ())}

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
