"""A terminal laboratory for how lexicons and grammars form."""

__version__ = "0.1.0"
