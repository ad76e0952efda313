"""The rules and the games in progress."""
