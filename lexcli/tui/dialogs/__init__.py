"""The windows that open over a screen."""
