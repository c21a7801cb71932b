"""From a corpus to its maximum-entropy grammars."""
