"""The simulator's panel in the terminal, standing in for a board."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from textual import events

from connect4.stage.board import BoardStage
from connect4.terminal.app import Terminal
from host_sim.board import Board

_FOR_GOOD_S = 24 * 60 * 60


class _Wire:
    """To a board that the terminal keeps running."""

    name = "the simulator"
    simulated = True

    def __init__(self, board: Board) -> None:
        self._board = board
        self.receive: Callable[[bytes], None] = lambda data: None

    def open(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        self.receive = receive

    def send(self, data: bytes) -> None:
        self._board.type(data)

    def close(self) -> None:
        self.receive = lambda data: None

    def clock_ms(self) -> float:
        return self._board.now_ms

    def leds(self) -> None:
        """The terminal draws them."""


class _Panel(Terminal):
    """Its log also has what the match and its bots print, and lacks the match's calls."""

    def __init__(self, board: Board, wire: _Wire, games: Callable[[], Awaitable[None]]) -> None:
        super().__init__(board)
        self._wire, self._games = wire, games
        self._printed = ""

    def on_mount(self) -> None:
        self.begin_capture_print(self)
        self.playing = asyncio.ensure_future(self._games())
        self.playing.add_done_callback(self._on_end)

    def on_print(self, event: events.Print) -> None:
        *lines, self._printed = (self._printed + event.text).split("\n")
        for line in lines:
            super().write_log(line)

    def write_log(self, line: str) -> None:
        self._wire.receive(line.encode() + b"\n")
        if not line.startswith("{"):
            super().write_log(line)

    async def action_quit(self) -> None:
        """The board runs on until the match has ended its game there."""
        if not self.playing.cancel():
            self.exit()

    def _on_end(self, playing: asyncio.Future[None]) -> None:
        if playing.cancelled() or playing.exception():
            self.exit()
        else:
            self.notify("The match is over. Press q for the scores.", timeout=_FOR_GOOD_S)


class PanelStage(BoardStage):
    def __init__(self, board: Board, shows: bool) -> None:
        self._board, self._wire = board, _Wire(board)
        super().__init__(self._wire, shows)

    async def _run(self, games: Callable[[], object]) -> None:
        panel = _Panel(self._board, self._wire, partial(super()._run, games))
        await panel.run_async()
        panel.playing.cancel()
        await panel.playing
