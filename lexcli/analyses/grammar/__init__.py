"""The maximum-entropy grammar of a corpus."""
