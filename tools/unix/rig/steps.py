"""A scenario from the command line: turn:N, hold:MS, wait:MS, type:TEXT, send:TEXT and strip."""

from binascii import hexlify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def scenario(board: "Any", steps: list[str]) -> "Iterator[int]":
    board.usb.on_line = lambda line: print(line.decode(), end="")
    yield 100
    for step in steps:
        name, _, value = step.partition(":")
        if name == "turn":
            for _ in range(abs(int(value))):
                board.turn(int(value))
                yield 50
        elif name == "hold":
            board.set_pin(4, 0)
            yield int(value)
            board.set_pin(4, 1)
        elif name == "wait":
            yield int(value)
        elif name in ("type", "send"):  # an argument is too short for some lines
            board.usb.type(value.encode() + b"\r" * (name == "send"))
        else:
            print("strip", hexlify(board.strip).decode())
        yield 200
