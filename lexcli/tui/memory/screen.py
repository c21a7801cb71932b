"""The Memory screen."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from lexcli.analyses.memory.settings import MemorySettings
from lexcli.core.settings import Choice
from lexcli.corpus.settings import CorpusSettings
from lexcli.tui.common.corpus_screen import CorpusField, CorpusScreen
from lexcli.tui.common.keys import EVERY_SCREEN, NEW_SEED, OPEN, stepping
from lexcli.tui.jobs import Job
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import ChoiceField, Field, fields_of
from lexcli.tui.widgets.form import REST
from lexcli.tui.widgets.readout import Passage

if TYPE_CHECKING:
    from lexcli.tui.memory.scene import Recall

_SWITCHES = {
    "states": "Whether to reconstruct the ε-machine. The rows are then its transitions.",
    "within": "Whether to keep pairs and histories inside a sentence or message.",
}


class MemoryScreen(CorpusScreen):
    ABOUT = """
    How much does a symbol tell of another one further on? Even a shuffled text seems to tell a
    little: that is the floor. The pair chain is what neighbours alone would carry. Information that
    stands clear of both is structure beyond neighbours.

    Held-out bits say how well the next symbol can be predicted as the history grows. The least of
    them bounds the entropy rate.

    An ε-machine groups the histories that predict the same future into states. Press ] to find and
    step through them, and see what each expects. A long tail does not show that a language is
    critical: a drift of topic gives one too.
    """

    DEFAULT_CSS = """
    MemoryScreen #panels { grid-size: 2 2; grid-columns: 3fr 2fr; grid-rows: 1fr 4; }
    MemoryScreen #findings { column-span: 2; }
    MemoryScreen #machine { display: none; }
    MemoryScreen.-states #machine { display: block; }
    MemoryScreen.-states.-short #prediction { display: none; }
    MemoryScreen.-tall #panels { grid-size: 2 3; grid-rows: 1fr 1fr 8; }
    MemoryScreen.-tall #decay, MemoryScreen.-tall #prediction { row-span: 2; }
    MemoryScreen.-tall.-states #prediction { row-span: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *stepping("State", "Step through the ε-machine's states, the commonest first"),
        NEW_SEED,
        OPEN,
        *EVERY_SCREEN,
    ]
    ORDER = ("corpus", *_SWITCHES, "symbols", "max_distance", "max_history", "seed", REST)
    mode = "memory"
    activity = "Reading and measuring"
    recall: "Recall | None" = None

    def fields(self) -> Iterator[Field]:
        yield from (CorpusField(), *fields_of(MemorySettings, CorpusSettings))
        for name, help in _SWITCHES.items():
            yield ChoiceField(Choice(name=name, default="no", help=help, choices=("no", "yes")))

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        unused = set() if values.get("states") == "yes" else {"significance"}
        return super().hidden(values) | unused

    def panels(self) -> ComposeResult:
        yield from map(ChartView, ("decay", "prediction", "machine"))
        yield Passage("findings")

    def run(self, values: dict[str, Any]) -> None:
        switches = {name: True for name in _SWITCHES if values[name] == "yes"}
        call = self.call(values, CorpusSettings, MemorySettings, **switches, seed=values["seed"])

        def work(job: Job) -> "Recall":
            from lexcli.tui.memory.scene import Recall

            return Recall.run(call, job.progress)

        def done(recall: "Recall") -> None:
            self.recall = recall
            self.set_class(recall.states > 0, "-states")
            self.accept_corpus()
            self.seek(0)

        self.start(work, done)

    def action_step(self, direction: int, fine: bool = False) -> None:
        """Without a machine there is nothing to step through, so the first step finds one."""
        if (field := self.form["states"]).value == "yes":
            super().action_step(direction, fine=True)  # A stride would skip common states.
        else:
            field.put("yes")
            self.changed(field)

    def seek(self, index: int) -> None:
        if recall := self.recall:
            self.present(recall.scene(index), index, recall.states)
