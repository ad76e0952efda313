"""Hands a typed command to its group."""

from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.service.service import Service

_OF_GAMES = "board move moves undo hint analyse review games history stats replay"
_OF_THE_BOARD = "help settings get set setup selftest log memory timing seed version crash drill"
_TAKE_NOTHING = "help stats settings setup selftest memory timing version crash"


def is_known(line: str) -> bool:
    return line.partition(" ")[0].lower() in (_OF_GAMES + " " + _OF_THE_BOARD).split()


def answer(service: "Service", line: str) -> "Iterator[str | tuple[str, dict]]":
    """Lines, or the name and params of a long call. An empty line is only a pause for the panel.

    Raises GameError or ValueError to refuse.
    """
    yield ""
    from firmware.console.arguments import split

    word, rest = split(line)
    name = word.lower()
    if not is_known(line):
        raise ValueError(f"{to_json(word[:20])} is no command; type help")
    if rest and name in _TAKE_NOTHING.split():
        raise ValueError(name + " takes nothing after it")
    yield ""
    if name == "help":
        from firmware.console.help import TEXT

        yield from TEXT.split("\n")
    elif name in _OF_GAMES.split():
        from firmware.console.game_commands import GameCommands

        yield ""
        yield from getattr(GameCommands(service), name)(rest)
    else:
        from firmware.console.board_commands import BoardCommands

        yield ""
        yield from getattr(BoardCommands(service), name)(rest)
