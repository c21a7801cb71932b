"""The torch engine. `model` is the whole algorithm, and `engine` drives it."""
