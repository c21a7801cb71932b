"""How far structure reaches: information against distance, and ε-machines."""
