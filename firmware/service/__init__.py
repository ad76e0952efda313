"""Every call that a person or a program can make, and who is told of changes."""
