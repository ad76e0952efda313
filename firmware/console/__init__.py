"""The serial log and its commands."""
