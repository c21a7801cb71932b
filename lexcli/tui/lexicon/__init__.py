"""The Lexicon screen."""
