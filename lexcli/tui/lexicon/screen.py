"""The Lexicon screen."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from lexcli.analyses.lexicon.settings import CorpusOrTableSettings, HeldSettings, LawSettings
from lexcli.core.settings import Choice, parameters
from lexcli.tui.common.corpus_screen import CorpusField, CorpusScreen, part
from lexcli.tui.common.keys import EVERY_SCREEN, NEW_SEED, OPEN, stepping
from lexcli.tui.common.scene import Scene, changes
from lexcli.tui.jobs import Job
from lexcli.tui.widgets.charts import ChartView
from lexcli.tui.widgets.fields import ChoiceField, Field, fields_of
from lexcli.tui.widgets.form import REST
from lexcli.tui.widgets.readout import Passage

if TYPE_CHECKING:
    from lexcli.analyses.lexicon.result import Lexicons

VIEWS = ("first", "second", "third", "fourth")
_FIT = Choice(
    name="fit",
    default="filex",
    help="Whether to fit FiLex's β to the frequencies. A large lexicon takes a while.",
    choices=("filex", "none"),
)


class LexiconScreen(CorpusScreen):
    ABOUT = """
    The words of a corpus by frequency, and the laws that human lexicons obey. Zipf's says that the
    counts follow a power law, Heaps' that new words keep coming, and the law of abbreviation that
    common words are short. Random typing obeys some of them too, so it is drawn beside each.

    The band over the frequencies holds the lexicons that FiLex makes at the best β. Set the size to
    the number of words that the speakers could have used.
    """

    DEFAULT_CSS = """
    LexiconScreen #panels { grid-size: 1 2; grid-rows: 1fr 3; }
    LexiconScreen #second, LexiconScreen #third, LexiconScreen #fourth { display: none; }
    LexiconScreen.-tall #panels { grid-rows: 1fr 8; }
    LexiconScreen.-wide.-tall #panels { grid-size: 2 3; grid-rows: 1fr 1fr 8; }
    LexiconScreen.-wide.-tall #panels ChartView { display: block; }
    LexiconScreen.-wide.-tall #findings { column-span: 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *stepping("Law", "Bring the next plot to the front"),
        NEW_SEED,
        OPEN,
        *EVERY_SCREEN,
    ]
    AUTO_FOCUS = "#findings"
    ORDER = (
        *("corpus", "fit", "symbols", "size", "sample", "end_token", "padding", "unit"),
        *("seed", REST),
    )
    mode = "lexicon"
    _scenes: Sequence[Scene] = ()
    _measured: "tuple[object, Lexicons] | None" = None
    """The last result before its fit, and what it was read from."""

    def fields(self) -> Iterator[Field]:
        yield from (CorpusField(), ChoiceField(_FIT))
        yield from fields_of(LawSettings, HeldSettings, CorpusOrTableSettings)

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        unfitted = parameters(HeldSettings) if values.get("fit") == "none" else ()
        return {*super().hidden(values), *unfitted, *(() if values.get("sample") else ["draws"])}

    def panels(self) -> ComposeResult:
        yield from map(ChartView, VIEWS)
        yield Passage("findings")

    def forget_choice(self) -> None:
        self._measured = None
        self.form["size"].put(None)

    def run(self, values: dict[str, Any]) -> None:
        """The laws come first, as the fit can take far longer."""
        more = {"laws": True, "unit": values["unit"], "seed": values["seed"]}
        call = self.call(values, CorpusOrTableSettings, **more)
        held, earlier = part(HeldSettings, values), self._measured

        def measure(job: Job) -> "tuple[Lexicons, list[Scene]]":
            from lexcli.analyses.lexicon.lexicon import lexicon
            from lexcli.tui.lexicon.scene import lexicon_scenes

            known = earlier and earlier[0] == call and earlier[1]
            result = known or call.make(lexicon, job.progress)
            return result, lexicon_scenes(result, call)

        def fit(result: "Lexicons", job: Job) -> list[Scene]:
            from lexcli.tui.lexicon.scene import lexicon_scenes

            fitted = result.fitted(held, call.jobs, job.progress)
            return lexicon_scenes(fitted, call, fit=True, **changes(held))

        def measured(found: "tuple[Lexicons, list[Scene]]") -> None:
            self._measured = call, found[0]
            self.accept_corpus()
            self._show(found[1])
            if values["fit"] == "filex":
                self.start(lambda job: fit(found[0], job), self._show)

        self.start(measure, measured)

    def _show(self, scenes: Sequence[Scene]) -> None:
        self._scenes = scenes
        self.seek(min(self.timeline.index, len(scenes) - 1))

    def seek(self, index: int) -> None:
        if self._scenes:
            self.present(self._scenes[index], index, len(self._scenes))
