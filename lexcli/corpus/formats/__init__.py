"""A reader for each format: from blocks of text to the codes of their symbols."""
