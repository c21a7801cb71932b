"""`predict`: FiLex, calibrated on runs, as a predictor of their entropy."""
