"""Whether a test by random draws is settled, or another seed could tip it."""

_CHANCE = 0.01


def is_undecided(p: float, draws: int, level: float) -> bool:
    """Whether p = (1 + k)/(1 + draws) could well have come from a true p-value of just `level`."""
    from scipy.special import bdtr, bdtrc

    reached = round(p * (1 + draws)) - 1
    return bool(min(bdtr(reached, draws, level), bdtrc(reached - 1, draws, level)) > _CHANCE)
