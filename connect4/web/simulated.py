"""The firmware in the simulator, kept to real time by a thread of its own."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from pathlib import Path

from connect4.engine.kernels import speed_up
from connect4.web.wire import Leds
from host_sim.board import Board
from host_sim.wiring import Wiring

_STEP_MS = 4
_NAP_MS = 12
_MAX_BEHIND_MS = 60  # when the search is slower here than on a Pico, time waits for it
_MAX_AHEAD_MS = 60
_MAX_HURRY_MS = 500
_ANSWER = b'{"jsonrpc":"2.0","id"'


class SimulatedWire:
    simulated = True

    def __init__(
        self,
        flash: Path,
        seed: int | None = None,
        hurry: bool = True,
        wiring: Wiring | None = None,
        bot: Path | None = None,
    ) -> None:
        """With `hurry`, time runs ahead during a request, which then waits for no flash erase."""
        self.name = f"the simulator, with its flash in {flash}"
        self._board = Board(flash, seed, wiring, self._collect, bot=bot, speed_up=speed_up)
        self._wiring = wiring
        self._hurry = hurry
        self._hurry_until_ms = 0.0
        self._unanswered = 0
        self._typed: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._said = bytearray()
        self._started_at = -1  # the board's count of resets, when `_start_the_game` last typed
        self._thread: threading.Thread | None = None

    def open(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        self._thread = threading.Thread(target=self._live, args=(receive, lost), daemon=True)
        self._thread.start()

    def send(self, data: bytes) -> None:
        self._typed.put(data)

    def close(self) -> None:
        self._typed.put(None)
        if self._thread:
            self._thread.join()
        self._board.close()

    def clock_ms(self) -> float:
        return self._board.now_ms

    def leds(self) -> Leds | None:
        return self._wiring and Leds(self._wiring.panel_width, self._board.frame)

    def _collect(self, data: bytes) -> None:
        self._said += data

    def _live(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None:
        self._board.power_on(wait=False)
        try:
            self._keep_time(receive)
        except RuntimeError as error:
            logging.getLogger("connect4").exception("The simulator stopped")
            lost(str(error))
        finally:
            self._board.power_off()

    def _keep_time(self, receive: Callable[[bytes], None]) -> None:
        board, ahead_ms, last_s = self._board, 0.0, time.monotonic()
        while True:
            may_nap = ahead_ms > 0 and board.now_ms >= self._hurry_until_ms
            nap_ms = max(ahead_ms, _NAP_MS if self._hurry else 0) if may_nap else 0
            try:
                typed = self._typed.get(timeout=nap_ms / 1000)
                if typed is None:
                    return
                board.type(typed)
                self._unanswered += 1
                self._hurry_until_ms = board.now_ms + _MAX_HURRY_MS * self._hurry
            except queue.Empty:
                pass
            step_ms = _STEP_MS if self._hurry or not self._unanswered else 1
            board.wait(step_ms)
            self._pass_on(receive)
            self._start_the_game()
            now_s = time.monotonic()
            ahead_ms += step_ms - (now_s - last_s) * 1000
            ahead_ms, last_s = max(-_MAX_BEHIND_MS, min(ahead_ms, _MAX_AHEAD_MS)), now_s

    def _start_the_game(self) -> None:
        """Settings that do not match the button make it seem held at power-up, which skips the
        game. Nobody can reach this board's REPL, so the cure is typed here, once a power-up."""
        board = self._board
        if board.chip.at_repl and self._started_at != board.resets:
            self._started_at = board.resets
            board.type(b"\rapp.run()\r")

    def _pass_on(self, receive: Callable[[bytes], None]) -> None:
        end = self._said.rfind(b"\n") + 1
        if end:
            lines = bytes(self._said[:end])
            del self._said[:end]
            self._unanswered = max(0, self._unanswered - lines.count(_ANSWER))
            if _ANSWER in lines and not self._unanswered:
                self._hurry_until_ms = 0
            receive(lines)
