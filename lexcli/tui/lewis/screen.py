"""The Lewis screen."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from textual.app import ComposeResult

from lexcli.models.lewis.settings import LewisSettings
from lexcli.tui.common.training import TrainingScreen
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field, fields_of
from lexcli.tui.widgets.form import REST

if TYPE_CHECKING:
    from lexcli.tui.common.replay import Replay


class LewisScreen(TrainingScreen):
    ABOUT = """
    A sender sees an object, such as a colour and a shape, and says a message of several symbols. A
    receiver hears only that, and must tell which object it was.

    The grid has each object's message. Where a row or a column shares a symbol, that symbol has
    come to mean a value. Training never shows the objects that are held out, so only a language
    with some structure gets those right. topsim, posdis and bosdis score that structure, up to 1.

    A change of settings trains again at once, unless that would lose a long run.
    """

    DEFAULT_CSS = """
    LewisScreen #panels { grid-size: 2 3; grid-columns: 3fr 2fr; }
    LewisScreen #language { row-span: 3; }
    LewisScreen.-narrow #panels { grid-columns: 11fr 5fr; }
    LewisScreen.-short #panels { grid-size: 2 2; }
    LewisScreen.-short #language { row-span: 2; }
    LewisScreen.-short #entropy { display: none; }
    """
    ORDER = (
        *("task", "attributes", "values", "size", "length", "ending", "length_cost", "estimator"),
        *("updates", "learning_rate", "batch_size", "seed", REST, "objects"),
    )
    mode = "lewis"
    settings = LewisSettings

    def fields(self) -> Iterator[Field]:
        return fields_of(LewisSettings)

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        return super().hidden(values) | (
            {"attributes", "values"} if values.get("objects") else set()
        )

    def panels(self) -> ComposeResult:
        yield from map(ChartView, ("language", "accuracy", "structure", "entropy"))

    def new_replay(self, settings: LewisSettings, seed: int) -> "Replay":
        from lexcli.tui.lewis.scene import LewisReplay

        return LewisReplay(settings, seed, self.session.jobs)
