"""One file a screen. table.py lists them, and says which follows which."""
