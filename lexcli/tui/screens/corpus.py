"""What the screens that read a corpus share."""

from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Button

from lexcli.core.errors import SettingError
from lexcli.core.settings import Parameter, Settings, parameters
from lexcli.core.text import printable
from lexcli.tui.dialogs.browse import BrowseDialog, Picked
from lexcli.tui.screens.base import LabScreen
from lexcli.tui.widgets.fields import Field

_CORPUS = Parameter(
    name="corpus",
    default=None,
    help="The file or folder to read: press o to pick one. "
    "The sample is the word classes of US State of the Union addresses.",
)
OPEN = Binding("o", "open", "Open", tooltip="Pick a corpus, or go back to the sample")


class CorpusField(Field):
    def __init__(self) -> None:
        super().__init__(_CORPUS)

    def compose(self) -> ComposeResult:
        yield Button("sample", action="screen.open", compact=True, classes="value")

    def name_corpus(self, path: Path | None) -> None:
        self.query_one(Button).label = Content(printable(path.name or "/") if path else "sample")


class CorpusScreen(LabScreen):
    activity = "Reading and fitting"
    corpus: Path | None = None
    """The corpus asked for last."""
    _good: Path | None = None
    """The corpus of the scene on show."""

    def on_mount(self) -> None:
        self._use(self.session.corpus)

    def on_screen_resume(self) -> None:
        if self.session.corpus not in (self.corpus, self._good):
            self._picked(Picked(self.session.corpus))

    def action_open(self) -> None:
        start = self.corpus.parent if self.corpus else Path.cwd()
        self.app.push_screen(BrowseDialog("Open a corpus", start, offers_sample=True), self._picked)

    def _picked(self, picked: Picked | None) -> None:
        if picked:
            self._use(picked.path)
            self.forget_choice()
            self.action_run()

    def forget_choice(self) -> None:
        """Clear what made sense only for the last corpus."""

    def _use(self, path: Path | None) -> None:
        self.corpus = path
        self.query_one(CorpusField).name_corpus(path)

    def accept_corpus(self) -> None:
        """The corpus has been read, so the other screen may have it too."""
        if self.corpus != self._good:
            self.session.corpus = self._good = self.corpus

    def failed(self, error: BaseException) -> None:
        super().failed(error)
        if not isinstance(error, SettingError):
            self.set_notice(str(error) + (" (showing the last result)" if self.scene else ""))


def part(settings: type[Settings], values: dict[str, object]) -> dict[str, object]:
    """The values that belong to one group of settings."""
    return {name: values[name] for name in parameters(settings)}
