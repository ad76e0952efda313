"""Move strings, boards and games as text, in and out."""
