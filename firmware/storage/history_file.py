"""The lines of one file of the history, as docs/formats.md describes them. Loaded on demand."""

import json
from binascii import crc32, hexlify

from micropython import const

from firmware.game.index import tag_of
from firmware.game.record import Game
from firmware.storage import game_file
from firmware.storage.files import VERSION, Files, open_file
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_FIRST_LINE_BYTES = const(10)
_HEAD_BYTES = const(26)
_MAX_BODY_BYTES = const(1500)


def heads(file: "Any") -> "Iterator[tuple[int, int, int, bytes]]":
    """Each line's number, tag, length and checksum. The file is then at the line's JSON."""
    at = _FIRST_LINE_BYTES
    while True:
        file.seek(at)
        head = file.read(_HEAD_BYTES)
        if len(head) < _HEAD_BYTES:
            return
        try:
            number, tag, size = int(head[1:9], 16), int(head[9:13], 16), int(head[13:17], 16)
            if head[0] != 10 or min(number, tag, size) < 0 or size > _MAX_BODY_BYTES:
                raise ValueError
        except ValueError:  # damaged: go on at the next line
            found = head.find(b"\n", 1)
            at += found if found > 0 else _HEAD_BYTES
            continue
        yield number, tag, size, head[17:25]
        at += _HEAD_BYTES + size


def read(path: str, number: int) -> Game:
    """Raises OSError, ValueError, TypeError or LookupError if the game is not there whole."""
    why = "it is missing"
    with open_file(path, "rb") as file:
        for found, _, size, checksum in heads(file):
            if found == number:
                body, why = file.read(size), "wrong checksum"
                if f"{crc32(body):08x}".encode() == checksum:
                    fields = json.loads(body)
                    fields[5] = fields[5] and "0" + "0".join(fields[5])
                    game, why = game_file.decode(fields), "not that game"
                    if game.number == number:
                        return game
    raise ValueError(why)


def append(files: Files, path: str, game: Game) -> None:
    fields = game_file.encode(game)
    fields[5] = hexlify(game.moves, ":").replace(b":0", b"")[1:].decode()
    body = to_json(fields).encode()
    head = f"\n{game.number:08x}{tag_of(game.id):04x}{len(body):04x}{crc32(body):08x} "
    with files.open_to_change(path) as file:
        if not file.seek(0, 2):
            head = f"connect4 {VERSION}{head}"
        file.write(head.encode() + body)
