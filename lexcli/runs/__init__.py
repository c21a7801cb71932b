"""Plan runs of any model, make them on any workers, and keep their rows."""
