"""The options, their checks, and their file."""
