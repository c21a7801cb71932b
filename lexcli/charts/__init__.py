"""Each chart is described once, then drawn in a terminal or saved as a figure."""
