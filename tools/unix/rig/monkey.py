# pyright: reportAttributeAccessIssue=false, reportArgumentType=false, reportCallIssue=false
"""A scenario of random knob and console events. Its arguments are their number and a seed.

It prints every error that the board logs, each state when first seen, and now and then the heap's
largest gap. After each fifth of the events it prints the heap in use at rest.
"""

import gc
import json
import random
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_SAMPLES = 200
_RESTS = 5
_COMMANDS = (
    "help|board|board g#|move #|move # g#|move # g##|games|games #|history ##|stats|replay|"
    "replay ##|settings|get level|memory|timing|seed ##|crash|log info|set cols #|set rows #|"
    "set brightness ##|set max_ma ###|set music on|set level perfect|set level easy|"
    "move p# g#|players|set rules pop_out|set rules classic|review #|"
    "set level auto|set starter alternate|moves g#|undo|undo g#|hint|analyse ################|"
    "set demo_after_s ##|set dark_after_min #|set led_timing ###,###,###,###|set pin_buzzer ##"
).split("|")
_RULES = ("classic", "classic", "three", "five", "pop_out")
_ODD = (None, True, -1, 1.5, 1 << 40, "", "knob", "../x\n", "\U0001f600" * 32, [], {"a": [1]})


def _id() -> str:
    return "g" + str(random.randrange(300 if random.getrandbits(3) == 0 else 10))


def _coach_calls(small: int) -> "tuple[tuple[str, list], ...]":
    moves = [random.randrange(4) for _ in range(small)]
    return (
        ("hint", [_id()]),
        ("undo", [_id()]),
        ("analyse", [moves, 4, 4]),
        ("review", [moves, 4, 4]),
        ("answer_puzzle", [random.randrange(330), moves[:1]]),
        ("get_progress", ["Ada"]),
        ("name_player", [random.choice(("cat", "frog")), random.choice(("Ada", "É", None))]),
        ("remove_player", ["frog"]),
        ("cancel", [random.randrange(13)]),
    )


def _request() -> bytes:
    colour, small = random.choice(("red", "yellow")), random.randrange(13)
    move = ("drop_token", [_id(), random.randrange(1, 3), random.randrange(7)])
    method, params = random.choice(
        (
            ("create_game", [_id() + str(small), "Ada", colour, small, 12 - small // 2]),
            ("create_game", [_id(), "Ada", colour, 6, 7, random.choice(_RULES)]),
            ("pop_token", move[1]),
            ("join_game", [_id(), "Bo", colour, random.choice((None, "easy", "hard"))]),
            ("stop_game", [_id() + str(small)]),
            ("get_state", [_id()]),
            ("get_past_game", [random.randrange(300)]),
            ("rename_player", [_id(), 1, "Cy"]),
            ("list_games", [small]),
            ("start_game", [_id(), ["Ada", "Bo"], 4, 5, "auto", 1 + small % 2, [small % 5]]),
            random.choice(_coach_calls(small)),
            move,
            move,
        )
    )
    if random.getrandbits(3) == 0:
        params[random.randrange(len(params))] = random.choice(_ODD)
    return json.dumps({"jsonrpc": "2.0", "id": small, "method": method, "params": params}).encode()


def _line() -> bytes:
    kind = random.randrange(1000)
    if kind < 2:
        return b"setup" if kind else b"selftest"
    if kind < 30:
        return bytes(random.randrange(4, 256) for _ in range(random.randrange(300)))
    if kind < 500:
        line = bytearray(_request())
    else:
        command = random.choice(_COMMANDS).encode()
        line = bytearray(48 + random.randrange(10) if byte == 35 else byte for byte in command)
    if random.getrandbits(3) == 0:
        line[random.randrange(len(line))] = random.randrange(4, 256)
    return bytes(line)


def _largest_gap() -> int:
    for size in range(16384, 0, -1024):
        try:
            return len(bytearray(size))
        except MemoryError:
            pass
    return 0


def _come_to_rest(board: "Any") -> "Iterator[int]":
    """The menu, and no game: the screen and the games change the heap by more than a leak would."""
    app = sys.modules["main"].app
    board.set_pin(4, 1)
    yield 2000
    app.ui.call_up("back")
    for job in app.calls.jobs.running:
        job.is_cancelled = True
    while active := app.games.list_games(0, "active")["games"][:1]:
        app.games.stop_game(active[0]["id"])
    board.usb.type(b"memory\r")
    yield 2000


def scenario(board: "Any", arguments: list[str]) -> "Iterator[int]":
    count, seen = int(arguments[0]), set()
    random.seed(int(arguments[1]))

    def read(line: bytes) -> None:
        words = line.split(None, 3)
        if len(words) > 2 and words[1] == b"state:" and words[2] not in seen:
            seen.add(words[2])
            print("state", words[2].decode())
        elif len(words) > 2 and words[1] in (b"error:", b"File") or b"Error: " in line[:40]:
            print("fault", line)

    board.usb.on_line, board.usb.longest_line = read, 120
    yield 100
    board.set_pin(4, 0)  # chance alone is slow to find the settings
    yield 2500
    for event in range(count):
        kind = random.randrange(100)
        if kind < 50:
            board.turn(1 if kind % 2 else -1)
        elif kind < 90:
            board.set_pin(4, 1 - board.levels[4])
        elif board.usb.at == len(board.usb.inbox):
            board.usb.type(_line() + b"\r")
        else:
            board.turn(1)
        pause = random.randrange(4000)
        yield 130_000 if event % 10_000 == 3000 else 2100 if pause < 20 else pause % 50
        if (event + 1) % max(1, count // _SAMPLES) == 0:
            gc.collect()
            print("gap", event + 1, _largest_gap())
        if (event + 1) % max(1, count // _RESTS) == 0:
            yield from _come_to_rest(board)
            gc.collect()
            print("heap", event + 1, gc.mem_alloc())
