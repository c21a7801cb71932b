"""Charts of trained agents: their lexicon, how it formed, and what its words mean."""

from collections.abc import Sequence
from dataclasses import replace

from lexcli.charts.model import Axis, Line, Plot
from lexcli.charts.view import View
from lexcli.models.train.evaluation import Evaluation
from lexcli.models.train.language_chart import language_chart
from lexcli.models.train.run import Snapshot, TrainRun
from lexcli.runs import view as sweeps
from lexcli.runs.labels import label
from lexcli.runs.trainer import outline


def run_view(run: TrainRun, list_words: bool = False) -> View:
    """One run, for a terminal or a figure."""
    view = outline(run, "Agents", f"{run.steps_taken:,} steps", learning_curves)
    if run.diverged:
        return view
    final = run.snapshots[-1]
    played, tables = final.evaluation, {}
    if list_words:
        tables["Commonest words"] = sweeps.lexicon_table(played.lexicon)
    rate = played.success_rate  # Rounded down, so that 100% means every episode.
    won = "" if rate is None else f"success {int(1e4 * rate + 1e-6) / 100:g}%, "
    sentences = [
        f"Entropy {played.entropy:.4g} bits with sampled words, and {played.entropy_argmax:.4g}"
        f" with the likeliest, after {run.steps_taken:,} steps.",
        f"In evaluation: {won}mean steps {played.mean_steps:.4g},"
        f" mean reward {played.mean_reward:.4g}.",
    ]
    charts = [lexicon_chart(played), language_chart(final), *view.charts]
    return replace(view, charts=charts, tables=tables, sentences=sentences)


def lexicon_chart(evaluation: Evaluation) -> Plot:
    return sweeps.lexicon_chart(evaluation.lexicon, f"Lexicon: {evaluation.entropy:.2f} bits")


def learning_curves(snapshots: Sequence[Snapshot]) -> list[Plot]:
    """Entropy over training, and then success, or reward for a game that has no success."""
    steps = [snapshot.steps_taken for snapshot in snapshots]

    def curve(measure: str, name: str = "", style: int = 0) -> Line:
        return Line(steps, [getattr(each.on_curve, measure) for each in snapshots], name, style)

    time = Axis("training steps")
    entropies = [curve("entropy", "sampled"), curve("entropy_argmax", "argmax", 1)]
    if any(snapshot.on_curve.success_rate is None for snapshot in snapshots):
        skill = Plot("Reward", time, Axis("mean reward"), [curve("mean_reward", style=2)])
    else:
        share = Axis("success rate", limits=(0, 1.02))
        skill = Plot("Success", time, share, [curve("success_rate", style=2)])
    return [Plot("Entropy", time, Axis(label("entropy")), entropies), skill]
