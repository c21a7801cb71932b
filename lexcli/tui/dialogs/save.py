"""Save a scene's rows, figure and other files, and replace no file unasked."""

from pathlib import Path

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Input, Label, Static

from lexcli.core.errors import SettingError
from lexcli.core.text import printable
from lexcli.tui.common import saving
from lexcli.tui.common.failures import describe
from lexcli.tui.common.scene import Scene
from lexcli.tui.dialogs.base import Dialog
from lexcli.tui.dialogs.confirm import ConfirmDialog
from lexcli.tui.jobs import Job, Lane


class SaveDialog(Dialog[dict[str, Path] | None]):
    """Gives the files that it wrote, by kind."""

    def __init__(self, name: str, scene: Scene) -> None:
        super().__init__()
        self._stem, self._scene = saving.free_stem(name), scene
        self._lane = Lane(self, self._failed)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Save", "Enter save · Esc cancel"
            for kind, suffixes in saving.offers(self._scene).items():
                ending = (
                    suffixes[0] if kind in ("rows", "figure", "runs") else f".{kind}{suffixes[0]}"
                )
                with Horizontal(classes="entry"):
                    yield Label(kind)
                    yield Input(self._stem + ending, "not saved", id=kind, compact=True)
                    yield Label(
                        "a new folder" if kind == "runs" else " ".join(suffixes), classes="aside"
                    )
            where = f"In {printable(str(Path.cwd()))}. Clear a name to skip that file."
            yield Static(where, id="message", markup=False)
            with Horizontal(classes="buttons"):
                yield Button("Save", "primary", id="save", compact=True)
                yield Button("Cancel", action="screen.cancel", compact=True)

    @on(Input.Submitted)
    @on(Button.Pressed, "#save")
    def _submit(self) -> None:
        if self._lane.job or not self.is_active:
            return
        names = {entry.id or "": entry.value.strip() for entry in self.query(Input)}
        try:
            paths = {kind: Path(name).expanduser() for kind, name in names.items() if name}
            taken = list(map(str, saving.occupied(paths, self._scene)))
        except (ValueError, RuntimeError) as error:
            self._failed(error)
            return
        if taken:
            question = f"{' and '.join(taken)} already {'exists' if len(taken) == 1 else 'exist'}."
            dialog = ConfirmDialog(question, "Replace")
            self.app.push_screen(dialog, lambda agreed: self._write(paths) if agreed else None)
        else:
            self._write(paths)

    def _write(self, paths: dict[str, Path]) -> None:
        def work(job: Job) -> None:
            # The new folder goes last, so that a failure elsewhere leaves its name free.
            for kind, path in paths.items():
                job.progress(0, 0)
                saving.save(self._scene, kind, path)

        def done(_: None) -> None:
            self.dismiss(paths or None)

        self.say("Saving…")
        self._lane.start(work, done)

    def _failed(self, error: Exception) -> None:
        self.say(describe(error), bad=True)
        if isinstance(error, SettingError) and error.name in saving.offers(self._scene):
            self.query_one(f"#{error.name}").focus()

    def on_unmount(self) -> None:
        self._lane.cancel()
