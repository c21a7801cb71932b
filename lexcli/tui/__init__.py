"""The terminal app. Whatever needs numpy or numba loads off the interface's thread."""
