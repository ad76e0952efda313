"""The long runs of `make stress`."""
