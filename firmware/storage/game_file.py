"""An active game's file: where it lies, and the list that it holds."""

from binascii import hexlify, unhexlify

from firmware.game import record
from firmware.game.record import KNOB, NOBODY, Game
from firmware.game.rules import MAX_MOVES
from firmware.game.variants import RULES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.storage.files import Files

# Every few writes, littlefs rewrites a folder's list, in a time that grows with the square of its
# length. So the games of the API are dealt into four folders, apart from the knob's.
_KNOBS_FOLDER = "/saved"
_DEALT = ("/saved/slots-0", "/saved/slots-1", "/saved/slots-2", "/saved/slots-3")
FOLDERS = (_KNOBS_FOLDER,) + _DEALT


def path_of(slot: int, tag: int, is_knob: bool, folder: str | None = None) -> str:
    folder = folder or (_KNOBS_FOLDER if is_knob else _DEALT[slot % len(_DEALT)])
    return "%s/%s-%08d-%04x" % (folder, "knob" if is_knob else "open", slot, tag)


def in_folder(files: "Files", folder: str) -> "Iterator[tuple[int, str]]":
    """The slot and the path of each game's file."""
    for name in files.names(folder):
        if _is_a_games(name):
            yield int(name[5:13], 10), f"{folder}/{name}"


def of_the_knob(files: "Files") -> "Iterator[tuple[int, str]]":
    """As `in_folder`, but it reads no further than the knob's names."""
    for name in files.names(_KNOBS_FOLDER):
        if name > "knob.":
            return
        if _is_a_games(name):
            yield int(name[5:13], 10), f"{_KNOBS_FOLDER}/{name}"


def _is_a_games(name: str) -> bool:
    return len(name) == 18 and name[:5] in ("knob-", "open-") and name[5:13].isdigit()


def encode(game: Game) -> list:
    """The last fields are there only where they say something."""
    fields = [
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
    ]
    if not game.is_classic or game.creatures != NOBODY or game.stand_ins:
        fields += [game.rated_name, game.rules.NAME, game.winner, list(game.creatures)]
        return fields + [game.stand_ins] if game.stand_ins else fields
    return fields + [game.rated_name] if game.rated_name else fields


def decode(fields: list) -> Game:
    """Raises ValueError or TypeError for anything but a game."""
    id, names, colour, cols, rows, moves, status = fields[:7]
    computer, level, hints, undos, time, number = fields[7:13]
    game = Game(id, names, colour, cols, rows)
    game.moves, game.status, game.computer, game.level = unhexlify(moves), status, computer, level
    game.hints, game.undos, game.time, game.number = hints, undos, time, number
    game.given, game.strength = fields[13:15] or (0, None)  # version 1 has neither
    if status == record.WON:
        game.winner = game.last_mover
    if fields[16:]:
        game.rated_name, rules, game.winner, creatures = fields[15:19]
        (game.stand_ins,) = fields[19:] or (0,)
        if rules not in RULES:
            raise ValueError(f"this firmware lacks the rules {rules}")
        game.rules, game.creatures = RULES[rules], tuple(creatures)
    elif fields[15:]:
        game.rated_name = fields[15]
    if not (_has_right_types(game) and _has_right_values(game)):
        raise ValueError("not a game")
    game.given = min(game.given, len(game.moves))  # release 1.1.0 kept it through an undo
    return game


def _has_right_types(game: Game) -> bool:
    counts = game.cols, game.rows, game.computer, game.hints, game.undos, game.number, game.given
    for count in counts + (game.stand_ins, 0 if game.strength is None else game.strength):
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
        and _has_its_players(game)
        and game.over == (game.number > 0)
        and game.computer <= 2
        and (game.strength or 0) <= 100
        and (type(game.level) is str and game.fits_panel if game.computer else game.level is None)
        and game.winner in ((1, 2) if game.status == record.WON else (0,))
        and _fit(game)
        # The panel has to be able to carry on with the knob's game.
        and (game.id != KNOB or game.over or _can_go_on(game))
    )


def _has_its_players(game: Game) -> bool:
    if len(game.creatures) != 2 or any(c and c not in record.CREATURES for c in game.creatures):
        return False
    if game.status in (record.STOPPED, record.TIMED_OUT):
        return len(game.names) in (1, 2)
    return len(game.names) == (1 if game.status == record.WAITING else 2)


def _can_go_on(game: Game) -> bool:
    return game.status == record.PLAYING and game.fits_panel and not game.grid().over


def _fit(game: Game) -> bool:
    moves, cols, rows = game.moves, game.cols, game.rows
    if not game.is_classic:
        return len(moves) <= MAX_MOVES
    for col in set(moves):
        if col >= cols or moves.count(bytes((col,))) > rows:
            return False
    return True
