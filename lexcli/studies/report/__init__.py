"""From runs to a table of means and a figure."""
