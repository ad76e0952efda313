"""The soak's board and its two ports, and the faults that show on them whoever is acting.

Whoever acts is a generator, which yields to let a little time pass for all.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from connect4.install.image import Image
from host_sim.wiring import Wiring
from tools.emulator.board import EmulatedBoard

T = TypeVar("T")
Steps = Generator[None, None, T]

FREEZE_MS = 1500
ANSWER_MS = 15_000
_QUEUE_MS = 3  # in which the UART fills its queue
_NOT_SAVED = 13
_LOG_LINE = re.compile(r"\d+\.\d{3} (.*)")
_TROUBLE = re.compile(
    r"MemoryError|Traceback|Uncaught exception|^[\d.]+ error: |^crash: |internal error|cut short"
    r"|questions at most"
)


class Fault(Exception):
    """The firmware did something that it never may."""


class Rig(EmulatedBoard):
    def __init__(self, flash: Image, wiring: Wiring) -> None:
        self.drawn_ms = 0.0  # when the LEDs were last written
        self.counts = Counter[str]()
        self.screen = ""
        self.screens = set[str]()
        self.log = list[str]()  # as heard on USB, without the times
        self.transcript = list[str]()  # what was done and said, for the report of a fault
        self.meddlers = 0  # calls under way that may change the knob's game or the screen
        self.meddled_ms = 0.0  # when the last of them ended
        super().__init__(flash, wiring)
        self.on_usb, self.on_uart = Port(self, "usb", self.usb), Port(self, "uart", self.uart)

    def receive_bits(self, ms: float, timing: tuple[int, ...], data: bytes) -> None:
        self.drawn_ms = ms  # no picture is looked at, and decoding them all would be slow

    def advance(self, ms: float) -> None:
        began_ms, lost = self.now_ms, self.uart_lost
        self.wait(ms)
        if self.uart_lost > lost and not self.erasing_ms(began_ms - _QUEUE_MS, self.now_ms):
            raise Fault("the UART lost input, though nothing was erased")
        self.on_usb.read()
        self.on_uart.read()
        if self.resets:
            raise Fault(f"a reset ({self.resets[0][1]})")

    def note(self, text: str) -> None:
        self.transcript.append(f"{self.now_ms / 1000:8.2f} {text}")

    def hear_log(self, text: str) -> None:
        self.log.append(text)
        if found := re.match(r"state: (\w+)", text):
            self.screen = found[1]
            self.screens.add(self.screen)

    def find(self, pattern: str, since: int) -> re.Match[str] | None:
        """The latest such line of the log, from the line of that number on."""
        return next(filter(None, map(re.compile(pattern).match, self.log[since:][::-1])), None)

    def sleep(self, ms: float) -> Steps[None]:
        yield from self.until(lambda: False, ms)

    def until(self, done: Callable[[], object], within_ms: float) -> Steps[bool]:
        """Says whether it came true in that time."""
        deadline_ms = self.now_ms + within_ms
        while not done():
            if self.now_ms >= deadline_ms:
                return False
            yield
        return True

    def saved_settings(self) -> dict[str, object]:
        return json.loads(self.image().files()["/settings.json"])

    def check_saved(self, told: dict[str, object]) -> None:
        saved = self.saved_settings()
        for key, value in told.items():
            if str(saved.get(key)).lower() != str(value).lower():
                raise Fault(f"{key} was set to {value}, and the flash has {saved.get(key)}")
        self.counts["settings checked"] += len(told)

    def check_crash_record(self) -> None:
        if record := self.image().files().get("/crash.txt"):
            raise Fault("a crash is recorded:\n" + record.decode(errors="replace"))


class Port:
    """A program's end of USB or of the UART."""

    def __init__(self, rig: Rig, name: str, said: bytearray) -> None:
        self._rig = rig
        self._name = name
        self._said = said
        self._last_id = 0
        self._answers = dict[int, dict[str, Any]]()
        self._typed_answers = list[str]()
        self._is_typing = False
        self._lost = 0  # by the UART, when its line was last ended afresh

    def read(self) -> None:
        """Take in every whole line that has come."""
        *lines, self._said[:] = self._said.split(b"\n")
        texts = [line.decode(errors="replace").rstrip() for line in lines]
        for text in texts:
            is_notification = text.startswith('{"jsonrpc":"2.0","method"')
            is_log_again = self._name == "uart" and _LOG_LINE.match(text)
            if not is_notification and not is_log_again:
                self._rig.note(f"{self._name} < {text}")
        for text in texts:
            self._sort(text)
        if b"Uncaught exception" in self._said:  # printed from an interrupt, which can stall USB
            raise Fault(f"the board said: {self._said.decode(errors='replace')}")

    def _sort(self, text: str) -> None:
        if _TROUBLE.search(text):
            raise Fault(f"the board said: {text}")
        if text.startswith("{"):
            self._take_json(text)
        elif logged := _LOG_LINE.match(text):
            if self._name == "usb":
                self._rig.hear_log(logged[1])
        elif not text.startswith(">"):
            self._typed_answers.append(text)

    def _take_json(self, text: str) -> None:
        try:
            message = json.loads(text)
        except ValueError:
            raise Fault(f"a line on {self._name} is not JSON: {text}") from None
        code = message.get("error", {}).get("code", 0)
        may_be_garbled = self._name == "uart" and self._rig.uart_lost
        if code in (-32603, _NOT_SAVED) or (code < 0 and not may_be_garbled):
            raise Fault(f"a call failed: {text}")
        if "id" in message:
            self._answers[message["id"]] = message

    def send(self, method: str, *params: object, escape: bool = False) -> int:
        """Returns the request's id."""
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}
        self._write(json.dumps(request, ensure_ascii=escape, separators=(",", ":")))
        return self._last_id

    def is_answered(self, id: int) -> bool:
        return id in self._answers

    def result(self, id: int, method: str) -> Steps[Any]:
        """None for a refusal."""
        yield from self._await(lambda: id in self._answers, f"{method} (id {id})", ANSWER_MS)
        return self._answers.pop(id, {}).get("result")

    def call(self, method: str, *params: object, escape: bool = False) -> Steps[Any]:
        return (yield from self.result(self.send(method, *params, escape=escape), method))

    def command(self, line: str, answer: str, within_ms: float = ANSWER_MS) -> Steps[str]:
        """Returns the line that starts as `answer` does, or the refusal."""
        while self._is_typing:  # typed answers have no id to tell them apart
            yield
        self._is_typing, self._typed_answers = True, []
        wanted = re.compile(f"refused: |{answer}")
        self._write(line)
        yield from self._await(lambda: any(map(wanted.match, self._typed_answers)), line, within_ms)
        self._is_typing = False
        return next(filter(wanted.match, self._typed_answers), "")

    def _write(self, line: str) -> None:
        self._rig.note(f"{self._name} > {line}")
        self._rig.counts["calls"] += 1
        self._rig.type(line.encode() + b"\r", self._name)

    def _await(self, is_answered: Callable[[], bool], what: str, ms: float) -> Steps[None]:
        rig, lost = self._rig, self._lost
        if (yield from rig.until(is_answered, ms)):
            return
        # No firmware can read the UART during an erase, and the chip queues only 32 bytes.
        # A call that loses its line end takes the next one with it.
        if self._name != "uart" or rig.uart_lost == lost:
            raise Fault(f"no answer on {self._name} in {ms / 1000:.0f} s to {what}")
        rig.counts["calls lost to a full UART queue"] += 1
        rig.type(b"\r", "uart")
        self._lost = rig.uart_lost
        yield from rig.sleep(1500)
