"""FiLex's trends beside those of trained agents."""
