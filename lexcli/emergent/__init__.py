"""The built-in games, as other libraries see them."""
