# pyright: reportAttributeAccessIssue=false
"""A scenario in which the heap runs out at one point after another of a move or a game's end.

Its arguments: `knob` or `call`; the moves before, from 0; the most bytes to leave free; the step.
After each trial it prints the moves and status in memory, then those that a fresh start would find.
"""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_PIECE_BYTES = 4096
_NOTHING = bytearray()


def _leave_free(size: int) -> None:
    """Fill the rest with garbage, which only an outright `gc.collect()` clears."""
    gc.collect()
    gc.disable()
    # In pieces, since each trial strews what survives it all over the heap.
    spare = [bytearray(min(_PIECE_BYTES, size - at)) for at in range(0, size, _PIECE_BYTES)]
    filling = None
    for length in (4096, 256, 0):
        try:
            while True:
                filling = (filling, bytes(length)) if length else (filling,)
        except MemoryError:
            pass
    for at in range(len(spare)):
        spare[at] = _NOTHING
    gc.collect()
    while filling:  # a stray pointer to one link must not keep them all
        filling = filling[0]


def _fail_next_wait(poller: "Any") -> None:
    """The one point in asyncio that the steps would only meet by luck."""

    def register(stream: object, events: int) -> None:
        del poller.register
        raise MemoryError

    poller.register = register


def _show(games: "Any", id: str) -> str:
    game = games.find(id)
    return f"{len(game.moves)}:{game.status}"


def scenario(board: "Any", arguments: list[str]) -> "Iterator[int]":
    at_knob, before = arguments[0] == "knob", arguments[1]
    most, step = map(int, arguments[2:])
    board.usb.write = sys.stdout.buffer.write
    yield 100
    app, modules = sys.modules["main"].app, sys.modules
    games, store = app.games, modules["firmware.storage.store"]
    _fail_next_wait(board.asyncio._io_queue.poller)
    for size in range(0, most, step):
        board.usb.type(b'{"jsonrpc":"2.0","method":"watch"}\r')
        id = "knob" if at_knob else f"g{size}"
        game = games.offer(7, 6) if at_knob else games.find(games.start_game(id, ["A", "B"])["id"])
        for digit in before:
            games.play(game, int(digit))
        if at_knob:
            app.ui.call_up("remote move", game)
        yield 600
        if at_knob:
            board.set_pin(4, 0)
            yield 80
            board.set_pin(4, 1)
        else:
            request = '{"jsonrpc":"2.0","id":%d,"method":"drop_token","params":["%s",1,3]}\r'
            board.usb.type((request % (size, id)).encode())
        _leave_free(size)
        yield 900
        gc.enable()
        gc.collect()
        fresh = type(games)(store.FlashStore(app.log))
        print("\ntrial", size, _show(games, id), _show(fresh, id), app.ui.screen.NAME)
        if not games.find(id).over:
            games.stop_game(id)
        yield 100
    print("\ncounted", sum(total["games"] for total in games.get_totals()))
