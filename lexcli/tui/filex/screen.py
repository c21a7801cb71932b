"""The FiLex screen."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcli.models.filex.settings import FilexSettings
from lexcli.tui.common.keys import EVERY_SCREEN, NEW_SEED, stepping
from lexcli.tui.common.screen import LabScreen
from lexcli.tui.jobs import Job
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field, fields_of

if TYPE_CHECKING:
    from lexcli.tui.filex.scene import FilexReplay


class FilexScreen(LabScreen):
    ABOUT = """
    FiLex is a lexicon in which the rich get richer. Its S words start with equal weights that
    sum to α. In each of N iterations, β words are drawn by weight and each gains 1/β, so the words
    that are used early get used more.

    The bars are the words' probabilities, commonest first. Entropy says how evenly they are spread:
    log₂S bits if all are equally common, and 0 if one word is all there is.
    """

    DEFAULT_CSS = """
    FilexScreen #panels { grid-size: 2 1; }
    FilexScreen.-tall #panels { grid-size: 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play", tooltip="Play the process over its iterations, or pause"),
        *stepping("Step", "Go back and forth in time; { } take the smallest steps"),
        NEW_SEED,
        *EVERY_SCREEN,
    ]
    mode = "filex"
    activity = "Drawing words"
    replay: "FilexReplay"

    def fields(self) -> Iterator[Field]:
        return fields_of(FilexSettings)

    def panels(self) -> ComposeResult:
        yield ChartView("lexicon")
        yield ChartView("entropy")

    def run(self, values: dict[str, Any]) -> None:
        seed = values.pop("seed")
        settings = FilexSettings.of(values)

        def work(job: Job) -> "FilexReplay":
            from lexcli.tui.filex.scene import FilexReplay

            return FilexReplay.run(settings, seed, job.progress)

        self.start(work, self._finished)

    def _finished(self, replay: "FilexReplay") -> None:
        self.replay = replay
        self.seek(len(replay) - 1)

    def seek(self, index: int) -> None:
        self.present(self.replay.scene(index), index, len(self.replay))
