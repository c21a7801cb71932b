"""What asks questions of runs: a folder for each command."""
