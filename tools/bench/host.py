"""A program on the other end of an emulated board's USB cable."""

import json
from typing import Any

from host_sim import frames
from host_sim.parts import Frame
from tools.emulator.board import EmulatedBoard
from tools.emulator.owner import Owner

_PATIENCE_MS = 5000
_SIZE = 8


class Host(Owner):
    def __init__(self, board: EmulatedBoard) -> None:
        super().__init__(board, board.usb)
        self.pico = board
        self.took_ms = 0.0  # the last call, from its first byte to its answer's last
        self._id = 0

    def as_drawn(self, frame: Frame) -> Frame:
        """The 8x8 picture on a square panel of any scale."""
        width = self.pico.wiring.panel_width
        places = range(0, width, width // _SIZE)
        return tuple(frame[y * width + x] for y in places for x in places)

    def picture(self) -> list[str]:
        wiring = self.pico.wiring
        if wiring.panel_width != wiring.panel_height or wiring.panel_width % _SIZE:
            return super().picture()
        return frames.letters(self.as_drawn(self.pico.frame)).split()

    def call(self, method: str, *params: object, escape: bool = False) -> Any:
        """The result. A refusal, or no answer, is a failure."""
        self._id += 1
        request = {"jsonrpc": "2.0", "id": self._id, "method": method, "params": params}
        answer = self.exchange(json.dumps(request, ensure_ascii=escape, separators=(",", ":")))
        if "result" not in answer:
            self.fail(f"{method} was refused: {answer}")
        return answer["result"]

    def exchange(self, line: str) -> dict[str, Any]:
        pico, said, began_ms = self.pico, len(self.pico.usb), self.pico.now_ms
        pico.type(line.encode() + b"\r")
        while True:
            start = pico.usb.find(b'{"jsonrpc":"2.0","id":', said)
            if start >= 0 and (end := pico.usb.find(b"\n", start)) >= 0:
                self.took_ms = pico.now_ms - began_ms
                try:
                    return json.loads(pico.usb[start:end])
                except ValueError:
                    pico.wait(400)
                    self.fail(f"The answer to {line[:80]} was cut short.")
            if pico.now_ms - began_ms > _PATIENCE_MS:
                self.fail(f"No answer came to {line[:80]}")
            pico.wait(1)

    def erasing_ms(self, from_ms: float, to_ms: float) -> float:
        return self.pico.erasing_ms(from_ms, to_ms)

    def turn_to(self, entry: str) -> None:
        """Turn clockwise until the log names it."""
        for _ in range(20):
            said = len(self.pico.usb)
            self.pico.turn(1)
            if entry.encode() in self.pico.usb[said:]:
                return
        self.fail(f"There is no entry {entry!r}.")

    def leave_to_the_menu(self) -> None:
        """From play. The unfinished game then pulses, so every frame reaches the LEDs."""
        self.pico.press(2200)
        self.pico.turn(-1)
        self.pico.press()
        self.hear("menu: resume")
