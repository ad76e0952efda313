"""What `help` says."""

TEXT = """\
help                    this list
board [ID]              the knob's game, or another, as text
move COLUMN [ID]        drop the next disc; columns count from 1
moves [ID]              a game as a move string
undo [ID]               take back the last move, or the person's
hint [ID]               the best column
analyse [MOVES or ID]   each column's result
review [MOVES or ID]    the mistakes of a game
games [PAGE]            the active games
history [PAGE]          past games, newest first
stats                   totals by mode, level and result
replay [NUMBER]         show a past game on the panel
settings                every setting, and any fault in settings.json
get KEY                 one setting
set KEY VALUE           change a setting and save it
setup                   find the panel's and knob's wiring
selftest                light each LED and log the knob
log [LEVEL]             debug, info, warning, error or off
memory                  the free heap
timing                  frames and search slices
seed NUMBER             make the computer's play repeatable
version                 of the game and of MicroPython
crash                   the last crash
drill NAME              cause a fault on purpose; alone, it lists them
A line that starts with { is JSON-RPC 2.0. Ctrl-C gives the REPL."""
