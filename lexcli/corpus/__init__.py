"""From files to series of symbols, and the statistics of messages."""
