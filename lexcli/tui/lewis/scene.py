"""What the Lewis screen shows of a run."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lexcli.core.progress import Progress
from lexcli.core.sources import locate
from lexcli.core.text import show_cell
from lexcli.core.workers import resolve_jobs
from lexcli.models.lewis import view
from lexcli.models.lewis.language import Language
from lexcli.models.lewis.run import LewisRun, run_lewis
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.system import Lewis, curve_points
from lexcli.tui.common.replay import SNAPSHOTS, Replay
from lexcli.tui.common.scene import ChartMaker, Scene


class LewisReplay(Replay):
    system, unit = Lewis(), "update"

    def __init__(self, settings: LewisSettings, seed: int, jobs: int | None) -> None:
        super().__init__(settings, seed, settings.updates)
        self._objects, self._cores = Lewis().objects(settings), resolve_jobs(jobs)

    def make_run(self, progress: Progress, watch: Callable[[Language], None]) -> LewisRun:
        def measure(language: Language) -> None:
            self.readings(language)  # The language keeps them, so the interface will not wait.
            watch(language)

        return run_lewis(
            self.settings,
            self._objects,
            self.seed,
            progress,
            snapshots=max(curve_points(self.settings, self._objects, SNAPSHOTS), 1),
            watch=measure,
            cores=self._cores,
        )

    def scene(self, index: int) -> Scene:
        inputs = [] if self.settings.objects is None else [locate(self.settings.objects)]
        return replace(super().scene(index), inputs=inputs)

    def charts(self, snapshots: Sequence[Language], index: int) -> dict[str, ChartMaker]:
        last = view.length_curve if self.settings.ending == "variable" else view.entropy_curve
        return {
            "language": lambda _: view.message_grid(snapshots[index]),
            "accuracy": lambda _: self.in_time(view.accuracy_curve(snapshots), snapshots, index),
            "structure": lambda _: self.in_time(view.structure_curve(snapshots), snapshots, index),
            "entropy": lambda _: self.in_time(last(snapshots), snapshots, index),
        }

    def readings(self, snapshot: Language) -> list[tuple[str, str]]:
        return [
            ("accuracy", view.percent(snapshot.accuracy)),
            ("held out", view.percent(snapshot.accuracy_held_out)),
            ("topsim", show_cell(snapshot.topsim)),
            ("entropy (bits)", show_cell(snapshot.entropy)),
            ("message entropy", show_cell(snapshot.message_entropy)),
            ("mean length", show_cell(snapshot.mean_length)),
            ("posdis", show_cell(snapshot.posdis)),
            ("bosdis", show_cell(snapshot.bosdis)),
        ]
