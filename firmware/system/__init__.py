"""What every other part stands on: the log, uptime, the supervisor, the loader and JSON."""
