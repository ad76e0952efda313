"""Boots the simulated board on stored files, and reads files of games, spoilt at random."""

import io
import json
import random
import re
import shutil
import tempfile
import zlib
from pathlib import Path

from connect4.notation import tables, tagged
from connect4.notation.files import read_games
from connect4.notation.games import Game
from host_sim.board import Board

_ODD = (None, True, -1, 0, 1, 2, 3, 13, 1 << 70, 1.5, "", "knob", "won", "playing", "00" * 50, "0")
_ODDER = ("00010001000100", "0001000100010001", "hard", "\n", [], ["a"], [1, 2], {}, {"": {"x": 1}})
_SLIPS = (*"{}()[]\"',;#*-.0p\n\0\t", "1-0", "1. ", "[Red ", "é", "²")
_USE = ("games", "history", "stats", "board", "move 1", "move 1 g", "replay", "set music on")


def _fill(folder: Path) -> None:
    with Board(folder, seed=1) as board:
        board.turn(1)
        board.press()
        board.play("1212121")
        board.press()
        board.press()
        board.play("44")
        board.send("set brightness 10")
        for call in (
            '"create_game","params":["g","A","red"]',
            '"join_game","params":["g","B","yellow"]',
        ):
            board.send('{"jsonrpc":"2.0","method":' + call + "}")


def spoil(data: bytes, chance: random.Random) -> bytes:
    """Either its bytes, or one of its values under a checksum that still fits."""
    if data.startswith(b"connect4") and chance.random() < 0.7:
        first, _, line = data.partition(b"\n")
        in_history = len(first.split()) == 2
        fields = json.loads(line[25:] if in_history else line)
        fields[chance.randrange(len(fields))] = chance.choice(_ODD + _ODDER)
        body = json.dumps(chance.choice([fields] * 9 + [*_ODDER])).encode()
        if in_history:
            return b"%s\n%s%04x%08x %s" % (first, line[:12], len(body), zlib.crc32(body), body)
        return b"connect4 2 %08x\n%s" % (zlib.crc32(body), body)
    at = chance.randrange(len(data))
    rest = data[at + chance.randrange(3) :] if chance.random() < 0.8 else b""
    return data[:at] + chance.randbytes(chance.randrange(3)) + rest


def faults(boots: int, seed: int = 1) -> list[str]:
    chance, found = random.Random(seed), []
    with tempfile.TemporaryDirectory() as scratch:
        sound, spoilt = Path(scratch, "sound"), Path(scratch, "spoilt")
        _fill(sound)
        for _ in range(boots):
            shutil.rmtree(spoilt, ignore_errors=True)
            files = sorted(p for p in shutil.copytree(sound, spoilt).rglob("[!.]*") if p.is_file())
            victim = chance.choice(files)
            victim.write_bytes(data := spoil(victim.read_bytes(), chance))
            said = bytearray()
            with Board(spoilt, seed=1, on_serial=said.extend) as board:
                board.press()
                board.wait(1200)
                for line in _USE:
                    board.send(line)
                board.wait(1500)
                if re.search(rb"\d error:", said) or not board.state:
                    found.append(f"{victim.name} as {data!r}: {said.partition(b'error:')[2][:600]}")
    return found


def lost_games(files: int, seed: int = 1) -> list[str]:
    """The files in which slips in one game have cost another game too."""
    chance, found = random.Random(seed), []
    games = [Game(bytes([n, 3, 4, 4, 2]), names=(f"Ann {n}", "Bo")) for n in range(4)]
    for _ in range(files):
        header, *texts = chance.choice([["", *map(tagged.write, games)], [*tables.write(games)]])
        spoilt = texts[1].rstrip()
        for at in chance.sample(range(len(spoilt)), 2):
            spoilt = spoilt[:at] + chance.choice(_SLIPS) + spoilt[at + chance.randrange(2) :]
        text = "".join([header, texts[0], spoilt, "\n", *texts[2:]])
        read = read_games(io.BytesIO(text.encode()))
        kept = [game._replace(place="") for game in read if isinstance(game, Game)]
        if kept[:1] + kept[-2:] != games[:1] + games[2:]:
            found.append(text)
    return found
