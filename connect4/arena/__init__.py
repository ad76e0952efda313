"""`connect4 match`: bots in processes of their own, on all cores. See docs/arena.md."""
