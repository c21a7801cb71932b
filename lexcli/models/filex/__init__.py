"""FiLex, the self-reinforcing process, and its exact results."""
