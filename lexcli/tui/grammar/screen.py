"""The Grammar screen."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcli.analyses.grammar.settings import CLASSES, GrammarSettings
from lexcli.corpus.settings import CorpusSettings
from lexcli.tui.common.corpus_screen import CorpusField, CorpusScreen
from lexcli.tui.common.keys import EVERY_SCREEN, OPEN, stepping
from lexcli.tui.jobs import Job
from lexcli.tui.widgets.charts import ChartView, HeatmapView
from lexcli.tui.widgets.fields import Field, NumberField, fields_of
from lexcli.tui.widgets.form import REST
from lexcli.tui.widgets.readout import Passage

if TYPE_CHECKING:
    from lexcli.tui.grammar.scene import Level


class GrammarScreen(CorpusScreen):
    ABOUT = """
    A maximum-entropy grammar says which classes of words follow which, and assumes nothing else.
    In the heat map a row is the first word and a column is the second. Red pairs attract: they come
    together more often than chance would have it. Blue pairs repel, and dotted ones are too rare
    to tell. The line below reads out the pair at the cursor.

    The dendrogram joins classes that behave alike. Each level down merges two more, which gives a
    simpler grammar that keeps fewer of the bits that neighbours share.
    """

    AUTO_FOCUS = "HeatmapView"
    DEFAULT_CSS = """
    GrammarScreen #panels { grid-size: 2 2; grid-columns: 2fr 1fr; grid-rows: 1fr 2; }
    GrammarScreen #pair { column-span: 2; scrollbar-size-vertical: 0; }
    GrammarScreen #attractions, GrammarScreen #repulsions { display: none; }
    GrammarScreen.-wide.-tall {
        #panels { grid-size: 3 2; grid-rows: 1fr 7; grid-columns: 62fr 50fr 43fr; }
        #couplings { column-span: 2; }
        #panels Passage { display: block; column-span: 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "focus_map", "Cursor", key_display="↑↓←→", tooltip="Move over the heat map"),
        *stepping("Level", "Step through the levels: fewer classes, or more"),
        OPEN,
        *EVERY_SCREEN,
    ]
    ORDER = (
        *("corpus", "classes", "symbols", "cluster_on", "moves", "window", "vocabulary", "sample"),
        *("seed", REST),
    )
    mode = "grammar"
    level: "Level | None" = None
    _source: object = None
    """What `level` was read from."""
    _cursor = (0, 0)

    def fields(self) -> Iterator[Field]:
        self._count = NumberField(CLASSES, blank="all", stride=1)
        yield from (CorpusField(), self._count, *fields_of(GrammarSettings, CorpusSettings))

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        hidden = super().hidden(values) | GrammarSettings.unused(values).keys()
        if values.get("moves") == "flip":
            hidden.add("window")
        return hidden if values.get("sample") else hidden | {"seed"}

    def panels(self) -> ComposeResult:
        yield HeatmapView("couplings")
        yield ChartView("tree")
        yield from map(Passage, ("pair", "attractions", "repulsions"))

    def action_focus_map(self) -> None:
        self.query_one(HeatmapView).focus()

    def forget_choice(self) -> None:
        self._count.put(None)
        self._source = None

    def run(self, values: dict[str, Any]) -> None:
        seed = values["seed"] if values["sample"] else None
        call = self.call(values, CorpusSettings, GrammarSettings, seed=seed)
        classes = values["classes"]
        earlier = self.level if call == self._source else None

        def work(job: Job) -> "Level":
            from lexcli.tui.grammar.scene import Level

            if earlier:
                return earlier.at(classes, job.progress)
            return Level.read(call, classes, job.progress)

        def done(level: "Level") -> None:
            self._cursor = (
                level.follow(earlier, self._cursor) if earlier else level.commonest_pair()
            )
            self.level, self._source, self._count.origin = level, call, level.classes
            self.accept_corpus()
            self._show()

        self.start(work, done)

    def seek(self, index: int) -> None:
        self._count.put(index + 1)
        self.action_run()

    @on(HeatmapView.Moved)
    def _move_cursor(self, move: HeatmapView.Moved) -> None:
        if self.level:
            row, column = self._cursor if move.relative else (0, 0)
            last = self.level.classes - 1
            self._cursor = (
                min(max(row + move.row, 0), last),
                min(max(column + move.column, 0), last),
            )
            self._show()

    def _show(self) -> None:
        if level := self.level:
            self.present(level.scene(self._cursor), level.classes - 1, level.symbols)
