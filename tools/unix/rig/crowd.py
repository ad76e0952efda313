# pyright: reportAttributeAccessIssue=false
"""A scenario in which a watching host makes the calls with the longest answers."""

import json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def scenario(board: "Any", ids: list[str]) -> "Iterator[int]":
    board.usb.write = sys.stdout.buffer.write
    yield 100
    calls = [("watch", True), ("list_games",), ("list_games", 0, "past"), ("get_settings",)]
    calls += [("get_state", id) for id in ids]
    lines = [
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": c[0], "params": c[1:]}) for c in calls
    ]
    for line in lines + "games,history,stats,set music on,replay,setup,selftest,memory".split(","):
        board.usb.type(line.encode() + b"\r")
        yield 1000
