"""The built-in games. Each module here is one game, named for its file, and defines `game`."""
