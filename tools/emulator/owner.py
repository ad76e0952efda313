"""Someone at a board, simulated or emulated, who knows only what the LEDs and the log tell."""

import re
from collections.abc import Callable

from host_sim import frames
from host_sim.board import Board
from tools.emulator.board import EmulatedBoard
from tools.emulator.pico import EmulatorError

_LOOK_MS = 5
_CENTRE = 3
_TROUBLE = re.compile(rb"Traceback|\d (error|warning): |uncaught exception", re.IGNORECASE)


class Owner:
    def __init__(self, board: Board | EmulatedBoard, usb: bytearray) -> None:
        """`usb` grows with what the board says."""
        self.board = board
        self._usb = usb
        self._heard = 0

    def picture(self) -> list[str]:
        return frames.letters(self.board.frame, self.board.wiring.panel_width).split()

    def wait_until(self, done: Callable[[], object], what: str, within_ms: float = 10_000) -> None:
        deadline = self.board.now_ms + within_ms
        while not done():
            if self.board.now_ms >= deadline or _TROUBLE.search(self._usb, self._heard):
                self.board.wait(200)
                self.check_log()
                self.fail(f"Waited in vain for {what}.")
            self.board.wait(_LOOK_MS)

    def fail(self, why: str) -> None:
        said = self._usb[-1500:].decode(errors="replace")
        panel = "\n".join(self.picture())
        raise EmulatorError(f"{why}\nThe panel:\n{panel}\nThe end of the log:\n{said}")

    def check_log(self) -> None:
        if found := _TROUBLE.search(self._usb):
            said = self._usb[max(0, found.start() - 100) : found.end() + 1200]
            raise EmulatorError(f"The log tells of a fault:\n{said.decode(errors='replace')}")

    def hear(self, pattern: str, within_ms: float = 10_000) -> tuple[str, ...]:
        """Wait for the next such words on USB. Returns the pattern's groups."""
        wanted = re.compile(pattern.encode())
        self.wait_until(lambda: wanted.search(self._usb, self._heard), repr(pattern), within_ms)
        found = wanted.search(bytes(self._usb), self._heard)
        assert found
        self._heard = found.end()
        return tuple((group or b"").decode() for group in found.groups())

    def ask(self, line: str, answer: str = r"ok: .*\n") -> tuple[str, ...]:
        self._heard = len(self._usb)
        self.board.type(line.encode() + b"\r")
        return self.hear(answer)

    def await_menu(self) -> None:
        self.hear(r"menu: .*\n")
        self.wait_until(lambda: "." not in self.picture()[1], "the menu")

    def await_turn(self) -> None:
        """Until yellow's disc hovers above the centre, with nothing else on the move."""

        def still() -> bool:
            return self.board.now_ms - self.board.frames[-1][0] > 100

        self.wait_until(lambda: self.picture()[0] == "...Y...." and still(), "yellow's turn")

    def watch(self, changes: int) -> None:
        """Until so many more frames have been shown."""
        for _ in range(changes):
            before = self.board.frame
            self.wait_until(lambda before=before: self.board.frame != before, "the next frame")

    def drop(self, wish: int) -> float:
        """Play the column `wish`, from 0, or else the next with room. Returns when that was."""
        top_row = self.picture()[2]
        column = next(n % 7 for n in range(wish, wish + 7) if top_row[n % 7] == ".")
        self.board.turn(column - _CENTRE)
        self.board.press()
        released_ms = self.board.now_ms
        self.hear(rf"game: move \d+, yellow drops in column {column + 1}")
        return released_ms

    def await_reply(self) -> bool:
        """Wait for the computer's move and the next turn. False if the game has ended instead."""
        self.hear(r"game: result|game: move \d+, red")
        self.wait_until(lambda: self._ended() or self.picture()[0] == "...Y....", "the reply")
        if self._ended():
            self.hear("state: game_over")
            return False
        self.await_turn()
        return True

    def _ended(self) -> bool:
        return b"state: game_over" in self._usb[self._heard :]
