"""What the screens that read a corpus share."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual import events
from textual.binding import BindingType
from textual.widget import Widget

from lexcli.core.errors import SettingError
from lexcli.core.progress import Progress
from lexcli.core.settings import Parameter, Settings, parameters
from lexcli.corpus.settings import MessageSettings, ReadingSettings
from lexcli.tables.settings import TableSettings
from lexcli.tui.common.scene import changes, options, path_argument
from lexcli.tui.common.screen import LabScreen
from lexcli.tui.dialogs.browse import BrowseDialog, Picked
from lexcli.tui.jobs import Outcome
from lexcli.tui.session import Session
from lexcli.tui.widgets.fields import Field

Group = TypeVar("Group", bound=Settings)

_CORPUS = Parameter(
    name="corpus",
    default=None,
    help="The file or folder to read: press o to pick one. "
    "The sample is the word classes of US State of the Union addresses.",
)
_ANNOTATED = ("tagged", "conllu", "columns", "trees")


class CorpusCall(NamedTuple):
    """The arguments of an analysis, for its Python call and for its command alike."""

    inputs: list[Path]
    settings: dict[str, Any]
    jobs: int | None

    def make(self, analysis: Callable[..., Outcome], progress: Progress, **more: Any) -> Outcome:
        return analysis(*self.inputs, jobs=self.jobs, progress=progress, **self.settings, **more)

    def command(self, name: str, **more: Any) -> list[str]:
        return [name, *map(path_argument, self.inputs), *options(**self.settings, **more)]


class CorpusField(Field):
    BINDINGS: ClassVar[list[BindingType]] = [("enter", "screen.open")]

    def __init__(self) -> None:
        super().__init__(_CORPUS, "sample")

    def editor(self) -> Widget:
        return self

    async def on_click(self) -> None:
        await self.run_action("screen.open")


class CorpusScreen(LabScreen):
    activity = "Reading and fitting"
    corpus: Path | None = None
    """The corpus asked for last."""
    _good: Path | None = None
    """The corpus of the scene on show."""
    _shared: Path | None = None
    """The session's corpus as this screen left it. Another is another screen's choice."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._use(session.corpus)

    def hidden(self, values: Mapping[str, Any]) -> set[str]:
        """Where the format is not known yet, its fields stay, as an error may ask for one."""
        path, idle = self.corpus, set[str]()
        if path is None:
            idle = {*parameters(ReadingSettings), *parameters(TableSettings), "count_column"} - {
                "symbols",
                "sample",
            }
        elif kind := values.get("input_format") or (path.suffix == ".conllu" and "conllu"):
            idle |= set() if kind == "columns" else {"word_column", "tag_column"}
            idle |= set(parameters(MessageSettings)) if kind in _ANNOTATED else set()
        if values.get("symbols") not in (None, "words", "lemmas", "letters"):
            idle.add("case")
        if not (path and path.is_dir()):
            idle.add("include")
        return super().hidden(values) | idle

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        if self.session.corpus != self._shared:
            self._picked(Picked(self.session.corpus))

    def action_open(self) -> None:
        start = self.corpus.parent if self.corpus else Path.cwd()
        self.app.push_screen(BrowseDialog("Open a corpus", start, offers_sample=True), self._picked)

    def _picked(self, picked: Picked | None) -> None:
        if picked:
            self.lane.cancel()  # A bad field would keep a new job from taking its place.
            self._use(picked.path)
            self.forget_choice()
            self.action_run()

    def call(self, values: Mapping[str, Any], *groups: type[Settings], **more: Any) -> CorpusCall:
        """With the settings of these groups that are not at their defaults."""
        settings = changes(*(part(group, values) for group in groups)) | more
        return CorpusCall([self.corpus] if self.corpus else [], settings, self.session.jobs)

    def forget_choice(self) -> None:
        """Clear what made sense only for the last corpus."""

    def _use(self, path: Path | None) -> None:
        self.corpus = self.session.corpus = self._shared = path
        self.form["corpus"].put((path.name or "/") if path else "sample")

    def accept_corpus(self) -> None:
        self._good = self.corpus
        self._share_good()

    def _share_good(self) -> None:
        """Offer the other screens a corpus that can be read, unless one has picked one since."""
        if self.session.corpus == self._shared:
            self.session.corpus = self._shared = self._good

    def failed(self, error: BaseException) -> None:
        if isinstance(error, SettingError):
            super().failed(error)
        else:
            self._share_good()
            self.complain(error, "Press o to pick a corpus.")


def part(settings: type[Group], values: Mapping[str, Any]) -> Group:
    """One group of settings, from the values of all the fields."""
    return settings.of({name: values[name] for name in parameters(settings)})
