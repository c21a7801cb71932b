"""Results, made into the scenes that the screens show. These modules are slow to import."""
