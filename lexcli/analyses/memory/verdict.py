"""Say in plain words how far structure reaches, and what the data cannot show."""

from lexcli.analyses.memory.analysis import Analysis
from lexcli.analyses.memory.fits import outlasts_chain
from lexcli.analyses.memory.histories import longest_history
from lexcli.core.plurals import counted
from lexcli.core.wording import mention

_NOTICEABLE_BITS = 0.005


def verdict(analysis: Analysis) -> list[str]:
    return [*_reach(analysis), *_shape(analysis), *_prediction(analysis), *_machine(analysis)]


def _reach(analysis: Analysis) -> list[str]:
    decay, stream = analysis.decay(), analysis.stream
    if not decay.reach:
        return [
            "No distance stands clear of the floor: pairs tell no more than in a shuffled text."
        ]
    chain = "well above" if outlasts_chain(decay) else "not far above"
    sentences = [
        f"Information stands clear of the floor up to a distance of {decay.reach:,}, and at the "
        f"far end is {chain} what a chain of pairs would give."
    ]
    if analysis.is_periodic and decay.reach > (stream.sentence_length or 0):
        sentences.append(
            f"Every message has a length of {stream.sentence_length}, so whatever is typical of a "
            "position recurs with that period, with no syntax at all. To look inside messages, "
            f"use {mention('within', True)}."
        )
    elif decay.reach == decay.distances[-1] == analysis.settings.max_distance:
        sentences.append(f"It may reach further: raise {mention('max_distance')}.")
    return sentences


def _shape(analysis: Analysis) -> list[str]:
    shape = analysis.shape
    if shape.decay == "power" and shape.power:
        return [
            f"Over this range it falls more like a power (exponent {shape.power.slope:.2f}) than "
            "an exponential. Hierarchy can give that, but so can a drift of topic or style."
        ]
    if shape.decay == "exponential" and shape.exponential:
        return [
            f"It falls more like an exponential (by e every {1 / shape.exponential.slope:.3g} "
            "symbols) than a power, as a Markov chain's does."
        ]
    return [f"Its shape is undecided: {shape.reason}."] if shape.reason else []


def _prediction(analysis: Analysis) -> list[str]:
    if not (bits := analysis.prediction().bits):
        return ["There is too little text to hold any out, so the entropy rate has no bound."]
    enough = next(k for k, each in enumerate(bits) if each <= min(bits) + _NOTICEABLE_BITS)
    gain = (
        f"a history of {enough} brings it down from {bits[0]:.3f}" if enough else "no history helps"
    )
    if enough == analysis.longest < longest_history(analysis.stream.size):
        gain += f", and a higher {mention('max_history')} may lower it further"
    return [f"The entropy rate is at most about {min(bits):.3f} bits a symbol: {gain}."]


def _machine(analysis: Analysis) -> list[str]:
    if not (machine := analysis.machine):
        return []
    states = counted(len(machine.names), "state")
    return [
        f"The ε-machine has {states}, from histories of up to "
        f"{machine.history}. It takes {machine.held_out_bits:.3f} bits a symbol on held-out text, "
        f"and the pair grammar {analysis.prediction().pair_bits:.3f}."
    ]
