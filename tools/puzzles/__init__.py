"""Making the puzzles, and checking them."""
