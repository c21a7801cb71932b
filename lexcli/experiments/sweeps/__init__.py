"""Plan runs of FiLex or of training, make them on any workers, and keep their rows."""
