"""The Pareto screen."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lexcli.analyses.pareto.settings import BETA, FrontSettings
from lexcli.corpus.settings import CorpusSettings
from lexcli.tui.common.corpus_screen import CorpusField, CorpusScreen
from lexcli.tui.common.keys import EVERY_SCREEN, OPEN, stepping
from lexcli.tui.common.scene import Scene
from lexcli.tui.jobs import Job, Lane
from lexcli.tui.session import Session
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import Field, NumberField, fields_of
from lexcli.tui.widgets.form import REST
from lexcli.tui.widgets.readout import Passage

if TYPE_CHECKING:
    from lexcli.tui.pareto.scene import FrontWalk


class ParetoScreen(CorpusScreen):
    ABOUT = """
    Merging classes makes a grammar simpler and its sentences more varied (more entropy), but
    less like the corpus (more energy). The front holds the grammars that trade the two best. Move
    along it to see each grammar's classes, and sentences drawn from it.

    β̂ is the price of energy: it picks the grammar with the lowest E − S/β̂. Near 0 the coarsest
    wins, and from 1 the finest. A jump as you turn it is a transition, which a large plot names
    if it stands out from noise.

    No grammar of this corpus can pass the Boltzmann bound. The shuffled control is the front of the
    same words in random order, so it may. What it shares with the real front, such as being
    straight, is not syntax. “Straightness” says whether the front is straighter than those of
    shuffles and random chains (above), less so (below), or like them. None of these shows
    criticality.
    """

    DEFAULT_CSS = """
    ParetoScreen #panels { grid-size: 2 2; grid-columns: 5fr 3fr; }
    ParetoScreen #front { row-span: 2; }
    ParetoScreen #findings { display: none; }
    ParetoScreen.-tall {
        #panels { grid-size: 2 3; grid-columns: 2fr 1fr; grid-rows: 2fr 3fr 9; }
        #findings { display: block; column-span: 2; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *stepping("Move", "Move along the front; { } go one grammar at a time"),
        Binding("n", "new_sentences", "New sentences", tooltip="Draw other sentences"),
        OPEN,
        *EVERY_SCREEN,
    ]
    ORDER = (
        *("corpus", "beta", "symbols", "objectives", "method", "shuffles", "cluster_on"),
        *("seed", REST),
    )
    mode = "pareto"
    activity = "Searching and testing"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.walk: FrontWalk | None = None
        self._source: object = None
        self._draws = 0
        self._picking = Lane(self, self.failed)

    def fields(self) -> Iterator[Field]:
        self._beta = NumberField(BETA, blank="turn ↑↓", stride=0.01)
        yield from (CorpusField(), self._beta, *fields_of(FrontSettings, CorpusSettings))

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        hidden = super().hidden(values) | FrontSettings.unused(values).keys()
        return hidden | {"beta"} if values.get("objectives") == "information" else hidden

    def panels(self) -> ComposeResult:
        yield ChartView("front")
        yield from map(Passage, ("groups", "sentences", "findings"))

    def forget_choice(self) -> None:
        self._source = None

    def run(self, values: dict[str, Any]) -> None:
        call = self.call(values, CorpusSettings, FrontSettings, seed=values["seed"])
        if call == self._source:
            if self.lane.job is None:
                self._show_choice(self.timeline.index)
            return

        def work(job: Job) -> "FrontWalk":
            from lexcli.tui.pareto.scene import FrontWalk

            return FrontWalk.run(call, job.progress)

        def done(walk: "FrontWalk") -> None:
            self.walk, self.timeline.count = walk, 0
            self.accept_corpus()
            self._show_choice(walk.opening)

        self._source = call
        self.start(work, done)

    def failed(self, error: BaseException) -> None:
        self._source = None
        super().failed(error)

    def seek(self, index: int) -> None:
        self._beta.put(None)
        self._show_choice(index)

    def action_new_sentences(self) -> None:
        self._draws += 1
        self._show_choice(self.timeline.index)

    def _show_choice(self, index: int) -> None:
        """Show the grammar that β̂ picks or, where that is blank, the one at `index`."""
        if (walk := self.walk) is None:
            return
        turned = walk.by_energy and not self._beta.problem
        beta, draws = self._beta.value if turned else None, self._draws

        def work(job: Job) -> tuple[int, Scene]:
            place = index if beta is None else walk.at_beta(beta)
            return place, walk.scene(place, beta, draws)

        def done(found: tuple[int, Scene]) -> None:
            place, scene = found
            self._beta.origin = walk.nearest_beta(place)
            self.present(scene, place, len(walk))

        self._picking.start(work, done)
