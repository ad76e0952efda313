"""`connect4 web`: serve the simulator, or a Pico on a serial port."""

import argparse
import contextlib
import logging
import os
import re
import secrets
import signal
import sys
from itertools import zip_longest
from pathlib import Path

import ifaddr
import segno

from connect4 import home
from connect4.web import solver_process
from connect4.web.cable import SerialWire
from connect4.web.connections import Listener
from connect4.web.link import Link
from connect4.web.server import Server
from connect4.web.simulated import SimulatedWire
from connect4.web.wire import Wire

# The simulator's search is plain Python. At the default of 5 ms, it would hold up each answer.
SWITCH_INTERVAL_S = 0.0005


def _flash(given: argparse.Namespace) -> Path:
    return given.flash or home.data_folder() / "flash"


def _simulator(given: argparse.Namespace) -> Wire:
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    return SimulatedWire(_flash(given), given.seed, wiring=given.wiring, bot=given.bot)


def _listen(port: int, lan: bool) -> Listener:
    try:
        return Listener("0.0.0.0" if lan else "127.0.0.1", port)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise home.CannotStart(f"cannot listen on port {port} ({reason}): give --port") from None


def _token() -> str:
    """Kept, so that a phone carries on after a restart."""
    path = home.data_folder() / "token"
    try:
        if path.exists() and re.fullmatch(r"[\w-]{16,}", token := path.read_text("ascii").strip()):
            return token
        token = secrets.token_urlsafe(16)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.write_text(token, "ascii")
    except (OSError, UnicodeError) as error:
        raise home.CannotStart(f"cannot keep the token in {path}: {error}") from None
    return token


def _network_addresses() -> list[str]:
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith(("127.", "169.254."))]


def _qr_code(address: str) -> str:
    """Two rows of the code to a line. A terminal gets black on white, whatever its own colours."""
    rows = list(segno.make_qr(address).matrix_iter(border=2))
    lines = [
        "".join(" ▄▀█"[2 * upper + lower] for upper, lower in zip_longest(*pair, fillvalue=0))
        for pair in zip_longest(rows[::2], rows[1::2], fillvalue=())
    ]
    return "\n".join(
        f"\x1b[30;107m{line}\x1b[0m" if sys.stdout.isatty() else line for line in lines
    )


def main(given: argparse.Namespace) -> int:
    with contextlib.ExitStack() as cleanup:
        try:
            wire = SerialWire(given.serial) if given.serial else _simulator(given)
            token = _token() if given.lan else None
            listener = cleanup.enter_context(_listen(given.port, given.lan))
        except home.CannotStart as error:
            print(f"connect4: {error}", file=sys.stderr)
            return 2
        logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
        logging.getLogger("connect4").setLevel(logging.INFO)
        port, query = listener.getsockname()[1], f"?token={token}" if token else ""
        addresses = [f"http://{host}:{port}" for host in _network_addresses()] if given.lan else []
        for address in addresses or [f"http://127.0.0.1:{port}"]:
            print(f"Connect Four is at {address}/{query}")
        if addresses:
            with contextlib.suppress(UnicodeEncodeError):  # output that has no block characters
                print(_qr_code(f"{addresses[0]}/{query}"))
        if given.wiring:
            print("The panel shows its picture once the settings at /board match the wiring.")
        print(f"It serves {wire.name}. Ctrl-C stops it.", flush=True)
        cleanup.callback(solver_process.kill)
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so as to clean up
        seats = (home.data_folder() if given.serial else _flash(given)) / ".seats"
        Server(Link(wire), listener, token, given.allow_origin, addresses, seats).run([listener])
    return 0
