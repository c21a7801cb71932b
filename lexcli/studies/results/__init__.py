"""Anyone's tables of results, as `report`, `compare` and `predict` read them."""
