"""What makes a language: a folder for each command."""
