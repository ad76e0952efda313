"""The console's commands for people."""

from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from firmware.service.service import Service

# Each command, what it takes, what it does, and its group.
_COMMANDS = """
help||this list|board
board|[ID]|the knob's game, or another, as text|games
move|COLUMN [ID]|drop the next disc; columns count from 1|games
moves|[ID]|a game as a move string|games
undo|[ID]|take back the last move, or the person's|games
hint|[ID]|the best column|games
analyse|[MOVES or ID]|each column's result|games
review|[MOVES or ID]|the mistakes of a game|games
games|[PAGE]|the active games|games
history|[PAGE]|past games, newest first|games
stats||totals by mode, level and result|games
replay|[NUMBER]|show a past game on the panel|games
settings||every setting, and any fault in settings.json|board
get|KEY|one setting|board
set|KEY VALUE|change a setting and save it|board
setup||find the panel's and knob's wiring|board
selftest||light each LED and log the knob|board
log|[LEVEL]|debug, info, warning, error or off|board
memory||the free heap|board
timing||frames and search slices|board
seed|NUMBER|make the computer's play repeatable|board
version||of the game and of MicroPython|board
crash||the last crash|board
drill|NAME|cause a fault on purpose; alone, it lists them|board
"""


def is_known(line: str) -> bool:
    return bool(_row(line))


def answer(service: "Service", line: str) -> "Iterator[str | tuple[str, dict]]":
    """Lines, or the name and params of a long call. An empty line is only a pause for the panel.

    Raises GameError or ValueError to refuse.
    """
    yield ""
    from firmware.console.arguments import split

    word, rest = split(line)
    if not is_known(line):
        raise ValueError(f"{to_json(word[:20])} is no command; type help")
    name, takes, _, group = _row(line)
    if rest and not takes:
        raise ValueError(name + " takes nothing after it")
    yield ""
    if name == "help":
        yield from _help()
    elif group == "games":
        from firmware.console.game_commands import GameCommands

        yield ""
        yield from getattr(GameCommands(service), name)(rest)
    else:
        from firmware.console.board_commands import BoardCommands

        yield ""
        yield from getattr(BoardCommands(service), name)(rest)


def _help() -> "Iterator[str]":
    for row in _COMMANDS.strip().split("\n"):
        name, takes, what, _ = row.split("|")
        yield "{:24}{}".format(name + " " + takes, what)
    yield "A line that starts with { is JSON-RPC 2.0. Ctrl-C gives the REPL."


def _row(line: str) -> "Sequence[str]":
    word = line.partition(" ")[0].lower()
    at = -1 if "|" in word else _COMMANDS.find(f"\n{word}|")
    return _COMMANDS[at + 1 : _COMMANDS.find("\n", at + 1)].split("|") if at >= 0 else []
