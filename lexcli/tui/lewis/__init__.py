"""The Lewis screen: a language of sentences, as it forms."""
