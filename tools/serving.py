"""A server in a thread of this process, for the tests, the benchmark and the manual's picture."""

import contextlib
import threading
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from connect4.web.connections import Listener
from connect4.web.link import Link
from connect4.web.server import Server
from connect4.web.wire import Wire

_START_S = 60


@contextlib.contextmanager
def serving(
    wire: Wire,
    token: str | None = None,
    origins: Collection[str] = (),
    port: int = 0,
    wait: bool = True,
    seats_file: Path | None = None,
) -> Iterator[str]:
    """Yields its address on loopback: once the board is ready, or without `wait`, at once."""
    link = Link(wire)
    with Listener("127.0.0.1", port) as listener:
        running = Server(link, listener, token, origins, seats_file=seats_file)
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            end = time.monotonic() + _START_S
            while not running.started or (wait and link.away):
                if time.monotonic() > end or not thread.is_alive():
                    raise TimeoutError(f"the server is not ready: {link.away}")
                time.sleep(0.005)
            yield address
        finally:
            running.should_exit = True
            thread.join()
