"""From a corpus to its Pareto fronts, with their controls."""
