"""What messages mean, and whether a language is compositional."""
