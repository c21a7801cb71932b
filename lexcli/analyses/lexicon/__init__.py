"""A lexicon's statistics, and the fit of FiLex to it."""
