"""What every other part stands on: the log, uptime, the supervisor, the heap and JSON."""
