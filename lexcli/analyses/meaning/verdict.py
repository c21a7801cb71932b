"""Say in plain words what stands above chance."""

from lexcli.analyses.meaning.analysis import STRUCTURE, Analysis
from lexcli.core.wording import mention
from lexcli.measures.significance import SIGNIFICANCE

_SLIGHT = 0.1
_CLAIMS = {
    "topsim": "like meanings have like messages",
    "posdis": "positions tend to tell of one attribute each",
    "bosdis": "symbols tend to tell of one attribute each, wherever they stand",
}


def verdict(analysis: Analysis, shuffles: int) -> list[str]:
    sentences = [*_structure(analysis, shuffles), _information(analysis)]
    if analysis.above_chance and analysis.language.messages.shape[1] == 1:
        sentences.append("No message has two symbols, so none is built from parts.")
    if analysis.undefined:
        sentences.append(f"There is no value for {analysis.undefined}.")
    attributes = analysis.language.attributes
    if attributes.coordinates is not None:
        sentences.append(
            "The meanings are real: topsim takes Euclidean distances, and the other measures "
            f"{attributes.bins} quantile bins of each attribute."
        )
    elif attributes.bins:
        sentences.append(f"Real attributes are cut into {attributes.bins} quantile bins.")
    if interval := analysis.topography.interval:
        low, high = interval
        sentences.append(f"topsim is from a sample of pairs: 95% interval {low:.4f} to {high:.4f}.")
    return sentences


def _structure(analysis: Analysis, shuffles: int) -> list[str]:
    above, scores = analysis.above_chance, analysis.scores
    if above is None:
        return [] if shuffles else ["With no shuffles, nothing was tested against chance."]
    tested = [name for name in STRUCTURE if scores[name].p_value is not None]
    if len(tested) / (shuffles + 1) > SIGNIFICANCE:
        return [f"There are too few shuffles to show anything: use {mention('shuffles', 199)}."]

    def margin(name: str) -> float:
        return (scores[name].value or 0) - (scores[name].chance or 0)

    def figures(name: str) -> str:
        digits = 2 if abs(margin(name)) >= 0.02 else 4
        return f"{name} {scores[name].value:z.{digits}f} against {scores[name].chance:z.{digits}f}"

    if not above:
        listed = ", ".join(map(figures, tested))
        return [f"No sign of compositionality stands above chance at the 5% level ({listed})."]
    strong = [name for name in above if margin(name) >= _SLIGHT]
    groups = {
        "Above chance": "; ".join(f"{_CLAIMS[name]} ({figures(name)})" for name in strong),
        "Above chance, but slightly": ", ".join(figures(n) for n in above if n not in strong),
        "Within chance": ", ".join(figures(name) for name in tested if name not in above),
    }
    return [f"{title}: {listed}." for title, listed in groups.items() if listed]


def _information(analysis: Analysis) -> str:
    score, whole = analysis.scores["information"], analysis.channel.meaning_entropy
    told = f"A message tells {score.value:.2f} of a meaning's {whole:.2f} bits"
    if score.p_value is None:
        return f"{told}."
    if analysis.channel.never_repeats:
        return f"{told}, but so would any pairing, as the meanings or the messages never repeat."
    standing = "above" if score.p_value <= SIGNIFICANCE else "not clear of"
    return f"{told}, {standing} the {score.chance:.2f} that chance gives."
