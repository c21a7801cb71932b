"""From a corpus or a table of counts to its lexicon, and the FiLex process that fits it."""
