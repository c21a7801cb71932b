"""Counts, minimum probability flow and the fitted model."""
