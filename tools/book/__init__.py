"""Building and checking the opening book."""
