"""The FiLex screen."""
