"""The Grammar screen."""
