"""One file for each screen: its fields, its keys and the work that they start."""
