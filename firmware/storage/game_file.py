"""An active game's file: its name, and the list that it holds."""

from binascii import hexlify, unhexlify

from firmware.game import record
from firmware.game.record import KNOB, Game


def path_of(slot: int, tag: int, is_knob: bool) -> str:
    """The names put the knob's game ahead of the others in the folder, where it is found soon."""
    return "/saved/%s-%08d-%04x" % ("knob" if is_knob else "open", slot, tag)


def encode(game: Game) -> list:
    return [
        game.id,
        game.names,
        game.colour,
        game.cols,
        game.rows,
        hexlify(game.moves).decode(),
        game.status,
        game.computer,
        game.level,
        game.hints,
        game.undos,
        game.time,
        game.number,
        game.given,
        game.strength,
    ] + ([game.rated_name] if game.rated_name else [])


def decode(fields: list) -> Game:
    """Raises ValueError or TypeError for anything but a game."""
    id, names, colour, cols, rows, moves, status, computer, level, hints, undos, time, number = (
        fields[:13]
    )
    game = Game(id, names, colour, cols, rows)
    game.moves, game.status, game.computer, game.level = unhexlify(moves), status, computer, level
    game.hints, game.undos, game.time, game.number = hints, undos, time, number
    game.given, game.strength = fields[13:15] or (0, None)  # version 1 has neither
    if fields[15:]:
        (game.rated_name,) = fields[15:]
    if not (_has_right_types(game) and _has_right_values(game)):
        raise ValueError("not a game")
    game.given = min(game.given, len(game.moves))  # release 1.1.0 kept it through an undo
    return game


def _has_right_types(game: Game) -> bool:
    counts = game.cols, game.rows, game.computer, game.hints, game.undos, game.number, game.given
    for count in counts + (0 if game.strength is None else game.strength,):
        if type(count) is not int or count < 0:
            return False
    for text in game.names + [game.id, game.rated_name or ""]:
        if type(text) is not str:
            return False
    return game.time is None or type(game.time) is int


def _has_right_values(game: Game) -> bool:
    # Replaying every game would slow the boot; the checksum vouches for the order of moves.
    return (
        game.colour in record.COLOURS
        and game.status in record.STATUSES
        and record.MIN_SIZE <= min(game.cols, game.rows)
        and max(game.cols, game.rows) <= record.MAX_SIZE
        and len(game.names) in _SEATS[record.STATUSES.index(game.status)]
        and game.over == (game.number > 0)
        and game.computer <= 2
        and (game.strength or 0) <= 100
        and (type(game.level) is str and game.fits_panel if game.computer else game.level is None)
        and _fit(game.moves, game.cols, game.rows)
        # The panel has to be able to carry on with the knob's game.
        and (game.id != KNOB or game.over or _can_go_on(game))
    )


# How many players a game may have, by status.
_SEATS = ((1,), (2,), (2,), (2,), (1, 2), (1, 2))


def _can_go_on(game: Game) -> bool:
    return game.status == record.PLAYING and game.fits_panel and not game.grid().over


def _fit(moves: bytes, cols: int, rows: int) -> bool:
    for col in set(moves):
        if col >= cols or moves.count(bytes((col,))) > rows:
            return False
    return True
