"""One power-up of the simulated Pico: boot.py, main.py and then a REPL, in a thread of its own."""

import io
import random
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Protocol

from firmware.cpython import viper
from host_sim import paths
from host_sim.runtime import JSON, Runtime
from host_sim.shim import library, machine, owners_code, rp2, timers
from host_sim.shim.clock import Clock, PowerCut
from host_sim.shim.flash import Flash, Mount
from host_sim.shim.loop import Loop
from host_sim.shim.pins import Gpio
from host_sim.shim.serial import SELECT, UartLine, UsbLine

_LIB = Path(__file__).parent / "shim" / "lib"
LIBRARIES = {name: _LIB / f"{name}.py" for name in ("neopixel", "rotary_irq_rp2")}

_COLLECT_US = 15_000
_IMPORT_US = 1500
_NODE_US = 7
_SLICE_US = 200


class Surroundings(Protocol):
    """What the chip's pins lead to."""

    flash: Flash
    grounded: set[int]
    driven: list[int]
    entropy: random.Random
    libraries: Mapping[str, Path]
    speed_up: Callable[[Any], None]

    def receive_usb(self, data: bytes) -> None: ...
    def receive_uart(self, data: bytes) -> None: ...
    def receive_bits(self, pin: int, timing: tuple[int, ...], data: bytes) -> None: ...
    def receive_tone(self, pin: int, hz: int) -> None: ...
    def note_reset(self) -> None: ...


class Chip:
    def __init__(self, outside: Surroundings, start_ms: int = 0) -> None:
        self.clock = clock = Clock(start_ms)
        self.watchdog = machine.Watchdog(clock)
        self.gpio = Gpio(clock, outside.grounded, outside.driven)
        self.usb = UsbLine(clock, outside.receive_usb)
        self.uart = UartLine(clock, outside.receive_uart)
        self.at_repl = False
        self._outside = outside
        self._loop = Loop(clock, self._print_exception)
        self._timers = timers.Timers(clock, self._print_exception)
        self._namespace: dict[str, Any] = {}
        self._runtime = Runtime()
        self._failure: BaseException | None = None
        clock.attend = self._attend
        threading.Thread(target=self._live, name="pico", daemon=True).start()

    @property
    def app(self) -> Any:
        """The firmware's `app`, once main.py has made it."""
        main = self._runtime.modules.get("main")
        return getattr(main, "app", None) or self._namespace.get("app")

    def run_for(self, us: int, again_while: Callable[[], bool] | None = None) -> None:
        self.clock.run_for(us, again_while)
        if self._failure:
            raise RuntimeError("the simulator failed") from self._failure

    def _live(self) -> None:
        try:
            self.clock.begin()
            run_main = True
            while True:
                try:
                    self._boot(run_main)
                    self._repl()
                    run_main = False  # a soft reset, as an editor makes it
                except machine.Reset:
                    run_main = True
                    self.watchdog.stop()
                    self._outside.note_reset()
        except PowerCut:
            self._loop.clear()
        except BaseException as error:
            self._failure = error
        finally:
            self.clock.finish()

    def _boot(self, run_main: bool) -> None:
        self.at_repl = self.usb.awaited = False
        self._loop.clear()
        self.gpio.forget_handlers()
        self._timers.clear()
        self._namespace = {"__name__": "__main__"}
        self._runtime = self._new_runtime()
        for name in ("boot.py", "main.py") if run_main else ("boot.py",):
            self._execute(partial(paths.start_script, name))

    def _repl(self) -> None:
        """Takes one line at a time. Returns on Ctrl-D."""
        byte, line = bytearray(1), b""
        self._print(">>> ", end="")
        while True:
            self.at_repl, self.usb.awaited = True, False
            try:
                self.usb.readinto(byte)
            except KeyboardInterrupt:
                line, byte[0] = b"", 13
            if byte == b"\x04":
                self._print("\nMPY: soft reboot")
                return
            if byte != b"\r":
                line += byte.strip(b"\n")
                continue
            self._print(line.decode(errors="replace"))
            self.at_repl = False
            if line.strip():
                self._execute(partial(_compile_line, line))
            line = b""
            self._print(">>> ", end="")

    def _execute(self, source: Callable[[], Any]) -> None:
        try:
            self._runtime.run(source(), self._namespace)
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            self._print_exception(error)

    def _attend(self) -> None:
        self.clock.needs_attention = False
        if self.clock.us >= self.clock.alarm_us:
            raise machine.Reset
        self.gpio.attend()
        if self.clock.us >= self.clock.timer_us:
            self._timers.attend()
        if self.usb.interrupted:
            self.usb.interrupted = False
            raise KeyboardInterrupt

    def _interrupt(self) -> None:
        self.usb.interrupted = self.clock.needs_attention = True

    def _print(self, *values: object, end: str = "\n") -> None:
        text = " ".join(map(str, values)) + end
        self.usb.write(text.replace("\n", "\r\n").encode())

    def _print_exception(self, error: BaseException, file: Any = None) -> None:
        lines = ["Traceback (most recent call last):"]
        for frame in traceback.extract_tb(error.__traceback__):
            path = Path(frame.filename)
            if path.is_relative_to(paths.FIRMWARE):
                name = path.relative_to(paths.FIRMWARE.parent).as_posix()
                lines.append(f'  File "{name}", line {frame.lineno}, in {frame.name}')
            elif frame.filename in self._owners.paths:
                lines.append(f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}')
        text = "\n".join([*lines, f"{type(error).__name__}: {error}"])
        file.write(text + "\n") if file else self._print(text)

    def _new_runtime(self) -> Runtime:
        outside, clock = self._outside, self.clock
        mount = Mount(outside.flash, clock)
        stdio = SimpleNamespace(buffer=self.usb)
        modules = {
            **library.modules(outside.entropy),
            "asyncio": self._loop.module(),
            # A desktop has no heap like the Pico's to measure.
            "gc": SimpleNamespace(
                collect=lambda: clock.spend(_COLLECT_US), threshold=int, mem_free=int, mem_alloc=int
            ),
            "io": SimpleNamespace(StringIO=io.StringIO, BytesIO=io.BytesIO),
            "json": JSON,
            "machine": machine.module(
                clock,
                self.gpio,
                self.watchdog,
                self.usb,
                self.uart,
                outside.receive_bits,
                outside.receive_tone,
            ),
            "os": mount.os_module(),
            "rp2": rp2.module(clock, self.gpio, outside.receive_bits),
            "select": SELECT,
            "sys": SimpleNamespace(
                platform="desktop",
                implementation=SimpleNamespace(name="cpython", _machine="Simulated RP2040"),
                version="3.4.0; CPython, with no MicroPython",
                path=["", ".frozen", "/lib"],
                maxsize=2**31 - 1,
                exit=sys.exit,
                stdin=stdio,
                stdout=stdio,
                print_exception=self._print_exception,
            ),
            "time": clock.time_module(),
        }
        terminal = timers.Terminal(self._interrupt)
        vars(modules["os"]).update(dupterm=terminal.dupterm, dupterm_notify=terminal.dupterm_notify)
        modules["machine"].Timer = self._timers.timer
        names = {"open": mount.open, "print": self._print, "_display": self._display}
        self._owners = owners = owners_code.OwnersCode(clock, mount.open)
        sources = {**outside.libraries, "main": paths.start_script("main.py")}
        runtime = Runtime(modules, names | owners.built_ins(), sources)
        runtime.modules["micropython"].stack_use = owners.stack_use
        runtime.find_on_flash = partial(owners.find, modules["sys"], outside.flash)
        modules["sys"].modules = runtime.modules
        runtime.on_load = partial(self._charge_for, owners)
        return runtime

    def _display(self, value: object) -> None:
        if value is not None:
            self._print(repr(value))

    def _charge_for(self, owners: owners_code.OwnersCode, name: str, module: Any) -> None:
        self.clock.spend(_IMPORT_US)
        if name == "firmware.ai.kernel":
            self._outside.speed_up(module)
        if name == "firmware.display.canvas":  # most frames fill what the one before did
            module._fill = viper.remembering(module._fill)
        owners.wrap(name, module)
        if name != "firmware.ai.engine":
            return
        step = module.Engine.step

        def charged_step(engine: Any, *nodes: int) -> bool:
            before = engine.nodes
            finished = step(engine, *nodes)
            self.clock.spend(_SLICE_US + (engine.nodes - before) * _NODE_US)
            return finished

        module.Engine.step = charged_step


def _compile_line(line: bytes) -> Any:
    try:
        compile(line, "<stdin>", "eval")
    except SyntaxError:
        return compile(line, "<stdin>", "exec")
    return compile(b"_display((" + line + b"\n))", "<stdin>", "exec")
