"""The serial log and its commands."""

MAX_REQUEST = 1536  # bytes of JSON-RPC in one line
