"""The console's commands for people. Loaded on demand, as is each group of them.

A command takes the rest of its line, and yields the lines of its answer.
"""

from firmware.system import loader
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from firmware.service.service import Service

# Each command: its group, what it takes, and what it does.
_COMMANDS = """
help|||this list
board|game|[ID]|the knob's game, or another, as text
move|game|COLUMN [ID]|drop the next disc; columns count from 1
moves|game|[ID]|a game as a move string
undo|game|[ID]|take back the last move, or the person's
hint|coach|[ID]|the best column
analyse|coach|[MOVES or ID]|each column's result
review|coach|[MOVES or ID]|the mistakes of a game
games|game|[PAGE]|the active games
history|game|[PAGE]|past games, newest first
stats|game||totals by mode, level and result
replay|game|[NUMBER]|show a past game on the panel
settings|setting||every setting, and any fault in settings.json
get|setting|KEY|one setting
set|setting|KEY VALUE|change a setting and save it
setup|board||find the panel's and knob's wiring
selftest|board||light each LED and log the knob
log|board|[LEVEL]|debug, info, warning, error or off
memory|board||the free heap
timing|board||frames and search slices
seed|board|NUMBER|make the computer's play repeatable
version|board||of the game and of MicroPython
crash|board||the last crash
drill|board|NAME|cause a fault on purpose; alone, it lists them
"""


def is_known(line: str) -> bool:
    return bool(_row(line))


def answer(service: "Service", line: str) -> "Iterator[str]":
    """Raises GameError or ValueError to refuse. An empty line is only a pause for the panel."""
    word, _, rest = line.partition(" ")
    if not is_known(line):
        raise ValueError(f"{to_json(word[:20])} is no command; type help")
    name, group, takes, _ = _row(line)
    if rest.strip() and not takes:
        raise ValueError(name + " takes nothing after it")
    if group:
        yield ""
        commands = loader.load(f"console.{group}_commands").Commands(service)
        yield ""
        yield from getattr(commands, name)(rest.strip())
        return
    for row in _COMMANDS.strip().split("\n"):
        name, _, takes, what = row.split("|")
        yield "{:24}{}".format(name + " " + takes, what)
    yield "A line that starts with { is JSON-RPC 2.0. Ctrl-C gives the REPL."


def _row(line: str) -> "Sequence[str]":
    word = line.partition(" ")[0].lower()
    at = -1 if "|" in word else _COMMANDS.find(f"\n{word}|")
    return _COMMANDS[at + 1 : _COMMANDS.find("\n", at + 1)].split("|") if at >= 0 else []
