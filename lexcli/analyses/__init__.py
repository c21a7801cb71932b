"""What measures a language: a folder for each command."""
