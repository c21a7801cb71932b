"""Raw English, split and tagged exactly as NLTK does it, in a fraction of the time."""
