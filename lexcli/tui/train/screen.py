"""The Train screen."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult

from lexcli.models.train.settings import OWN_GAME_DEFAULTS, TrainSettings
from lexcli.tui.common.training import TrainingScreen
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field, fields_of
from lexcli.tui.widgets.form import REST

if TYPE_CHECKING:
    from lexcli.tui.common.replay import Replay

_BUILT_IN_ONLY = {"game", "world_radius", "goal_radius", "reward"}


class TrainScreen(TrainingScreen):
    ABOUT = """
    Two agents learn a language by reinforcement (PPO). In nav, a sender sees where the receiver
    is and says one word, and the receiver hears only that word and steps toward the goal. In nodyn
    every action is rewarded, in recon the receiver repeats a number, and in signal it picks an
    object.

    The map shows the word for each place, with the step that it causes; other games show what their
    words stand for. The curves and the lexicon come from snapshots, which you can replay.

    A change of settings trains again at once, unless that would lose a long run.
    """

    DEFAULT_CSS = """
    TrainScreen #panels { grid-size: 2 2; }
    TrainScreen.-short #panels { grid-size: 3 2; grid-columns: 32fr 23fr 23fr; }
    TrainScreen.-short #language { row-span: 2; }
    TrainScreen.-short #entropy { column-span: 2; }
    TrainScreen.-tall #panels { grid-size: 2 3; grid-columns: 5fr 4fr; }
    TrainScreen.-tall #language { row-span: 3; }
    """
    ORDER = (
        *("game", "engine", "learning_rate", "buffer_size", "size", "steps", "temperature"),
        *("seed", REST, "env"),
    )
    mode = "train"
    settings = TrainSettings

    def fields(self) -> Iterator[Field]:
        return fields_of(TrainSettings, game=self.session.game)

    def panels(self) -> ComposeResult:
        yield from map(ChartView, ("language", "entropy", "lexicon", "success"))

    def changed(self, field: Field) -> None:
        if field.parameter.name == "env" and field.text.strip():
            for name, value in {**OWN_GAME_DEFAULTS, "game": "nav"}.items():
                self.form[name].put(value)
        super().changed(field)

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        return super().hidden(values) | (_BUILT_IN_ONLY if values.get("env") else set())

    def new_replay(self, settings: TrainSettings, seed: int) -> "Replay":
        from lexcli.tui.train.scene import TrainReplay

        return TrainReplay(settings, seed)
