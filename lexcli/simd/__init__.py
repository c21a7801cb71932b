"""Vector lanes, small matrix products and Adam, for the compiled trainers."""
