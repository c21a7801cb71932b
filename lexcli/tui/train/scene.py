"""What the Train screen shows of a run."""

from collections.abc import Callable, Sequence

from lexcli.core.progress import Progress
from lexcli.core.settings import Value
from lexcli.models.train.language_chart import language_chart, word_colours
from lexcli.models.train.run import Snapshot, TrainRun, run_training
from lexcli.models.train.settings import TrainSettings
from lexcli.models.train.system import Training
from lexcli.models.train.view import learning_curves, lexicon_chart
from lexcli.tui.common.replay import SNAPSHOTS, Replay
from lexcli.tui.common.scene import ChartMaker


class TrainReplay(Replay):
    system, unit = Training(), "step"

    def __init__(self, settings: TrainSettings, seed: int) -> None:
        super().__init__(settings, seed, settings.rollouts * settings.buffer_size)

    def typed(self) -> dict[str, Value]:
        """An environment has another default for its episodes."""
        return super().typed() | ({"episodes": self.settings.episodes} if self.settings.env else {})

    def make_run(self, progress: Progress, watch: Callable[[Snapshot], None]) -> TrainRun:
        # An environment in Python takes longer to evaluate 48 times than to train.
        snapshots = SNAPSHOTS // 3 if self.settings.env else SNAPSHOTS
        return run_training(
            self.settings, self.seed, progress, snapshots=snapshots, brief=True, watch=watch
        )

    def charts(self, snapshots: Sequence[Snapshot], index: int) -> dict[str, ChartMaker]:
        colours = word_colours(snapshots[-1].evaluation)
        return {
            "language": lambda _: language_chart(snapshots[index], colours),
            "entropy": lambda _: self.in_time(learning_curves(snapshots)[0], snapshots, index),
            "lexicon": lambda _: lexicon_chart(snapshots[index].evaluation),
            "success": lambda _: self.in_time(learning_curves(snapshots)[1], snapshots, index),
        }

    def readings(self, snapshot: Snapshot) -> list[tuple[str, str]]:
        played = snapshot.evaluation
        skill = ("mean reward", f"{played.mean_reward:.3g}")
        if played.success_rate is not None:
            skill = ("success", f"{played.success_rate:.1%}")
        return [
            ("entropy (bits)", f"{played.entropy:.3f}"),
            skill,
            ("steps a second", self.speed),
            ("argmax entropy", f"{played.entropy_argmax:.3f}"),
            ("effective words", f"{2**played.entropy:,.1f}"),
            ("steps an episode", f"{played.mean_steps:.2f}"),
        ]
