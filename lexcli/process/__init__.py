"""The FiLex process and its exact results."""
