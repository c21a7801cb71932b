"""Maximum-entropy grammars of a symbol series: counts, fits, coarse-graining, fronts and phases."""
