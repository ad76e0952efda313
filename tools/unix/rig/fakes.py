# pyright: reportMissingImports=false, reportAttributeAccessIssue=false, reportArgumentType=false
"""Runs on MicroPython: fake pins, ports and ticks around the real asyncio, json and littlefs.

A scenario is a generator that works the board and yields the milliseconds to let pass.
"""

import gc
import os
import random
import sys
import time

import micropython
import vfs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

# Once the code is loaded, which this port cannot freeze. Its objects are twice a Pico's size.
_FREE_BYTES = 190_000
_PERIOD = 1 << 30
_BLOCK = 4096
_BLOCKS = 352
_ERASED = b"\xff" * 64
_POLL = 3
_IN, _OUT = 1, 4


class Bag:
    def __init__(self, **names: object) -> None:
        for name, value in names.items():
            setattr(self, name, value)


class Pin:
    IN, OUT, PULL_UP, IRQ_FALLING, IRQ_RISING = 0, 1, 1, 4, 8

    def __init__(self, number: int, mode: int = 0, pull: int | None = None) -> None:
        self.number = number

    def init(self, mode: int) -> None:
        pass

    def value(self) -> int:
        return board.levels[self.number]

    def irq(self, handler: "Any" = None, trigger: int = 0, hard: bool = False) -> "Pin":
        if handler:
            board.handlers[self.number] = (handler, self)
        return self

    def flags(self) -> int:
        return 0


class Line:
    """Either serial port."""

    def __init__(self) -> None:
        self.inbox = b""
        self.at = 0
        self.output = bytearray()
        self.longest_line = 4096
        self.on_line: Callable[[bytes], None] = lambda line: None

    def type(self, data: bytes) -> None:
        self.inbox, self.at = self.inbox[self.at :] + data, 0

    def ioctl(self, request: int, events: int) -> int:
        return events & (_OUT | (_IN if self.at < len(self.inbox) else 0))

    def readinto(self, buffer: bytearray) -> int:
        buffer[0] = self.inbox[self.at]
        self.at += 1
        return 1

    def write(self, data: bytes) -> int:
        if self is board.usb:
            for byte in data:
                if len(self.output) < self.longest_line:
                    self.output.append(byte)
                if byte == 10:
                    line, self.output = bytes(self.output), bytearray()
                    self.on_line(line)
        return len(data)

    def txdone(self) -> bool:
        return True


class Poll:
    """Like the real one, it allocates nothing once the streams are registered."""

    def __init__(self) -> None:
        self._answers: dict[Any, tuple[tuple[Any, int]]] = {}

    def register(self, stream: object, events: int) -> None:
        self._answers[stream] = ((stream, events),)

    def modify(self, stream: object, events: int) -> None:
        if stream not in self._answers:
            raise OSError(2)  # ENOENT
        self.register(stream, events)

    def unregister(self, stream: object) -> None:
        del self._answers[stream]

    def ipoll(self, timeout_ms: int) -> "tuple[tuple[Any, int], ...]":
        ready = ()
        for stream in self._answers:
            if stream.ioctl(_POLL, self._answers[stream][0][1]):
                ready = self._answers[stream]
        board.polls += 1
        if not ready and timeout_ms:
            board.sleep(timeout_ms)
        elif board.polls % 16 == 0 and self is board.asyncio._io_queue.poller:
            board.sleep(1)  # time passes on a busy loop too
        return ready


class FileDevice:
    """The Pico's flash geometry, in a file so that it takes no heap."""

    def __init__(self, path: str) -> None:
        try:
            self._file, self.is_new = open(path, "r+b"), False
        except OSError:
            self._file, self.is_new = open(path, "w+b"), True
            for block in range(_BLOCKS):
                self.ioctl(6, block)

    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        self._file.seek(block * _BLOCK + offset)
        self._file.readinto(buffer)

    def writeblocks(self, block: int, data: bytes, offset: int = 0) -> None:
        self._file.seek(block * _BLOCK + offset)
        self._file.write(data)

    def ioctl(self, request: int, block: int) -> int:
        if request == 6:
            for offset in range(0, _BLOCK, 64):
                self.writeblocks(block, _ERASED, offset)
        return _BLOCKS if request == 4 else _BLOCK if request == 5 else 0


class Board:
    def __init__(self) -> None:
        self.ms = _PERIOD - 2000  # so that every run crosses the wrap
        self.polls = 0
        self.levels = bytearray(b"\x01" * 30)
        self.handlers: dict[int, Any] = {}
        self.usb = Line()
        self.strip = bytearray(192)
        self.asyncio: Any = None
        self.scenario: Iterator[int] = iter(())
        self._due_ms = self.ms

    def set_pin(self, number: int, level: int) -> None:
        self.levels[number] = level
        handler, pin = self.handlers[number]
        micropython.heap_lock()  # as in a hard interrupt
        try:
            handler(pin)
        finally:
            micropython.heap_unlock()

    def turn(self, step: int) -> None:
        for level in (0, 1):
            for pin in (3, 2) if step > 0 else (2, 3):
                self.set_pin(pin, level)

    def sleep(self, ms: int) -> None:
        self.ms = min(self.ms + ms, self._due_ms) if ms > 0 else self._due_ms
        if self.ms >= self._due_ms:
            for pause_ms in self.scenario:
                self._due_ms = self.ms + pause_ms
                return
            raise KeyboardInterrupt

    def latch(self, pin: Pin, encoding: int, timing: object, data: bytearray) -> None:
        for at in range(len(data)):
            self.strip[at] = data[at]


board = Board()


def _nothing(*arguments: object, **options: object) -> None:
    pass


def _reset() -> None:
    raise SystemExit(3)


def _sleep_ms(ms: int) -> None:
    board.ms += ms


def run(name: str) -> None:
    """Boot main.py under the scenario in the module of that name."""
    arguments = sys.argv[2:]
    board.scenario = __import__(name).scenario(board, arguments)
    sys.modules["select"] = Bag(poll=Poll, POLLIN=_IN, POLLOUT=_OUT)
    import asyncio.core

    board.asyncio = asyncio.core
    # Ahead of the real clock, with which the C half of asyncio stamps a task that is to run now.
    offset = time.ticks_ms() + 86_400_000
    asyncio.core.ticks = lambda: board.ms + offset
    _install_modules()
    _mount(sys.argv[1])
    board.sleep(0)  # starts the scenario
    __import__("boot")
    # Loading code leaves garbage between the modules, which a board with frozen code never has.
    gc.threshold(16_000)
    for name in ("app", "screens.table", "console.session", "console.calls", "coach.replies"):
        __import__("firmware." + name)
    gc.threshold(-1)
    gc.collect()
    board.ballast = bytearray(gc.mem_free() - _FREE_BYTES)
    __import__("main")


def _install_modules() -> None:
    half = _PERIOD // 2
    sys.modules["time"] = Bag(
        ticks_ms=lambda: board.ms % _PERIOD,
        ticks_us=lambda: board.ms * 1000 % _PERIOD,
        ticks_add=lambda ticks, delta: (ticks + delta) % _PERIOD,
        ticks_diff=lambda later, earlier: (later - earlier + half) % _PERIOD - half,
        sleep_ms=_sleep_ms,
    )
    sys.modules["machine"] = Bag(
        Pin=Pin,
        PWM=lambda *arguments, **options: Bag(freq=_nothing, duty_u16=_nothing),
        UART=lambda *arguments, **options: Line(),
        WDT=lambda timeout: Bag(feed=lambda: None),  # like the real one, it allocates nothing
        mem16={0x50100090: 0},
        mem32={0x40058000: 0, 0x4005800C: 0},
        bitstream=board.latch,
        reset=_reset,
    )
    sys.modules["micropython"] = Bag(
        const=micropython.const, alloc_emergency_exception_buf=_nothing
    )
    sys.modules["random"] = Bag(**(random.__dict__.copy() | {"getrandbits": lambda bits: 1}))
    sys.modules["rp2"] = Bag()  # only a long strip uses it
    sys.modules["sys"] = Bag(
        stdin=Bag(buffer=board.usb),
        stdout=Bag(buffer=board.usb),
        modules=sys.modules,
        path=[],
        platform=sys.platform,
        version=sys.version,
        implementation=sys.implementation,
        print_exception=sys.print_exception,
    )


def _mount(image: str) -> None:
    device, program = FileDevice(image), os.getcwd()
    if device.is_new:
        vfs.VfsLfs2.mkfs(device, progsize=256)
    folders = [(vfs.VfsPosix(program + name), name) for name in ("/firmware", "/lib")]
    vfs.umount("/")
    vfs.mount(vfs.VfsLfs2(device, readsize=256, progsize=256), "/")
    for folder, name in folders:
        vfs.mount(folder, name)
    os.chdir("/")
    sys.path[:] = ["", ".frozen", "/lib"]
