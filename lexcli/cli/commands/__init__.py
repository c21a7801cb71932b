"""One file per command. Each imports its heavy libraries only when it runs."""
