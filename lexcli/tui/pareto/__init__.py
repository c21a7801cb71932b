"""The Pareto screen."""
