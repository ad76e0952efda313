"""What the board keeps on flash: games, history, totals and settings."""
