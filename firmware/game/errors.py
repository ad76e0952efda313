"""Why a call was refused. A refused call changes nothing."""


class GameError(Exception):
    """`code` is the error's number in JSON-RPC."""

    code = 0


class BadArgument(GameError):
    code = 1


class UnknownGame(GameError):
    code = 2


class IdTaken(GameError):
    code = 3


class ColourTaken(GameError):
    code = 4


class GameFull(GameError):
    code = 5


class NotStarted(GameError):
    code = 6


class OutOfTurn(GameError):
    code = 7


class GameOver(GameError):
    code = 8


class BadColumn(GameError):
    code = 9


class ColumnFull(GameError):
    code = 10


class TooManyGames(GameError):
    code = 11


class TooLong(GameError):
    code = 12


class NotSaved(GameError):
    code = 13


class Busy(GameError):
    code = 14


class Cancelled(GameError):
    code = 15
