"""Every call that a person or a program can make, and its two languages: commands and JSON-RPC."""

MAX_REQUEST = 1536  # bytes of JSON-RPC in one line
