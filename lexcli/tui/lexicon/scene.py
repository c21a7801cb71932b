"""A corpus's lexicon, with one of its laws in front."""

from rich.text import Text

from lexcli.analyses.lexicon import law_view
from lexcli.analyses.lexicon.result import Lexicons
from lexcli.analyses.lexicon.view import describe_fit, rank_plot, show_beta
from lexcli.charts.model import Plot
from lexcli.core.settings import Value
from lexcli.core.text import printable, show_cell
from lexcli.tui.common.corpus_screen import CorpusCall
from lexcli.tui.common.scene import Scene, at_any_size
from lexcli.tui.lexicon.screen import VIEWS

_COMMONEST = 8


def lexicon_scenes(result: Lexicons, call: CorpusCall, **more: Value) -> list[Scene]:
    """A scene for each plot, in which it comes first and the others follow."""
    (lexicon,), row = result.lexicons, result.summary[0]
    assert lexicon.laws is not None
    laws, fit = lexicon.laws, lexicon.fit
    commonest = "The commonest: " + ", ".join(lexicon.words[:_COMMONEST]) + "."
    topics: list[tuple[Plot | None, str]] = [
        (rank_plot(lexicon), " ".join(describe_fit(fit)) if fit else commonest),
        (law_view.zipf_plot(laws, lexicon.name), law_view.describe_zipf(laws)),
        (law_view.heaps_plot(laws, lexicon.name), law_view.describe_heaps(laws)),
        (law_view.abbreviation_plot(laws, lexicon.name), law_view.describe_abbreviation(laws)),
    ]
    drawn = [(plot, at_any_size(plot), text) for plot, text in topics if plot]
    command, inputs = call.command("lexicon", **more), call.inputs
    readings = [
        ("entropy, bits", f"{row['entropy_corrected']:.3f}"),
        ("distinct", f"{row['unique_tokens']:,.0f}"),
        ("Zipf's α" if laws.unit == "words" else "messages' α", show_cell(row["zipf_alpha"])),
        ("FiLex's β", show_beta(fit.beta) if fit else "–"),
        ("optimality Ψ", show_cell(row["abbreviation_optimality"])),
        ("tokens", f"{row['tokens']:,.0f}"),
    ]
    scenes = []
    for index, (plot, _, text) in enumerate(drawn):
        makers = [maker for _, maker, _ in drawn[index:] + drawn[:index]]
        others = [(f"\n{printable(other)}", "dim") for _, other in topics if other != text]
        findings = {"findings": Text.assemble(printable(text), *others)}
        charts = dict(zip(VIEWS, makers, strict=False))
        scenes.append(
            Scene(
                command, lambda: result.rows, charts, readings, plot.title, findings, inputs=inputs
            )
        )
    return scenes
