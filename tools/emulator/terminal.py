"""An emulated Pico's USB port as a pseudo-terminal, for programs such as mpremote."""

import contextlib
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence

from connect4.install.errors import InstallError
from tools.emulator.pico import Pico

PORT = "{port}"
Reply = tuple[str, Callable[[], str]]  # a question, and what gives the line that answers it


@contextlib.contextmanager
def pseudo_terminal() -> Iterator[tuple[int, str]]:
    """The board's end, and the name of the computer's."""
    if sys.platform == "win32":
        raise InstallError("This needs a pseudo-terminal, which Windows lacks. Use WSL.")
    import tty

    near, far = os.openpty()
    tty.setraw(far)
    try:
        yield near, os.ttyname(far)
    finally:
        os.close(near)
        os.close(far)


def run_with_port(
    pico: Pico,
    command: Sequence[str],
    unplug_when: Callable[[], object] = lambda: False,
    replies: Sequence[Reply] = (),
) -> subprocess.CompletedProcess[str]:
    """Run a program, with the port's name for PORT in its arguments, while the board runs.

    Once `unplug_when()` holds, the board loses power and the program loses the port.
    """
    with tempfile.TemporaryFile("w+") as output, contextlib.ExitStack() as cable:
        near, port = cable.enter_context(pseudo_terminal())
        command = [port if word == PORT else word for word in command]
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
            relay(pico, near, is_done)
            if program.poll() is None:
                pico.cut()
        finally:
            keyboard.close()
            cable.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                program.wait(30)
            program.kill()
        output.seek(0)
        return subprocess.CompletedProcess(command, program.wait(), output.read())


def relay(pico: Pico, terminal: int, done: Callable[[], object]) -> None:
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
