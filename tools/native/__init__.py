"""C code for the desktop: a twin of the search kernel, for long runs."""
