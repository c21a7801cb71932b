"""Fronts of grammars, their phases and their controls."""
