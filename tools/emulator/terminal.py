"""An emulated Pico's USB port as a pseudo-terminal, for programs such as mpremote."""

import contextlib
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence

from connect4.install.errors import InstallError
from tools.emulator.pico import Pico

PORT = "{port}"
Reply = tuple[str, Callable[[], str]]  # a question, and what gives the line that answers it


def run_with_port(
    pico: Pico,
    command: Sequence[str],
    unplug_when: Callable[[], object] = lambda: False,
    replies: Sequence[Reply] = (),
) -> subprocess.CompletedProcess[str]:
    """Run a program, with the port's name for PORT in its arguments, while the board runs.

    Once `unplug_when()` holds, the board loses power and the program loses the port.
    """
    if sys.platform == "win32":
        raise InstallError("This needs a pseudo-terminal, which Windows lacks. Use WSL.")
    import tty

    near, far = os.openpty()
    tty.setraw(far)
    command = [os.ttyname(far) if word == PORT else word for word in command]
    with tempfile.TemporaryFile("w+") as output:
        program = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=subprocess.STDOUT, bufsize=0
        )
        assert program.stdin
        keyboard, waiting = program.stdin, list(replies)

        def is_done() -> object:
            if waiting and waiting[0][0].encode() in os.pread(output.fileno(), 1 << 16, 0):
                keyboard.write(waiting.pop(0)[1]().encode() + b"\n")
            return program.poll() is not None or unplug_when()

        try:
            _relay(pico, near, is_done)
            if program.poll() is None:
                pico.cut()
        finally:
            keyboard.close()
            os.close(near)
            os.close(far)
            with contextlib.suppress(subprocess.TimeoutExpired):
                program.wait(30)
            program.kill()
        output.seek(0)
        return subprocess.CompletedProcess(command, program.wait(), output.read())


def _relay(pico: Pico, terminal: int, done: Callable[[], object]) -> None:
    os.set_blocking(terminal, False)
    sent = len(pico.usb)
    while not done():
        began_s, began_ms = time.monotonic(), pico.now_ms
        pico.wait(2, ["usb"])
        if sent < len(pico.usb):
            with contextlib.suppress(BlockingIOError):
                sent += os.write(terminal, pico.usb[sent:])
        # An idle board would run far ahead of the program's clock.
        ahead_s = (pico.now_ms - began_ms) / 1000 - (time.monotonic() - began_s)
        if select.select([terminal], [], [], max(ahead_s, 0))[0]:
            pico.type(os.read(terminal, 4096))
