"""The search as the ARM code that ships: its answers and its cycles."""
