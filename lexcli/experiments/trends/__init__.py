"""How a measure moves with a setting: Kendall's τ, and the summary of a sweep."""
