"""The numba engine. `engine` drives it; `gru`, `tasks` and the two estimators are its parts."""
