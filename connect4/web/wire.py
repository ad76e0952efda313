"""The serial line as the server sees it, and the one way in which a request is written on it."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple, Protocol

from connect4.web.errors import Refusal
from host_sim.parts import Frame
from host_sim.runtime import load_pure

_MAX_REQUEST: int = load_pure("firmware.console").MAX_REQUEST
_NOT_PLAIN = re.compile(r"[^A-Za-z0-9_ ]")


class Leds(NamedTuple):
    width: int
    drives: Frame


class Wire(Protocol):
    """Both callbacks come from a thread of the wire's own."""

    name: str
    simulated: bool

    def open(self, receive: Callable[[bytes], None], lost: Callable[[str], None]) -> None: ...
    def send(self, data: bytes) -> None: ...
    def close(self) -> None: ...
    def clock_ms(self) -> float:
        """A clock that runs as fast as the board's."""
        ...

    def leds(self) -> Leds | None:
        """What the panel shows, if it may be wired otherwise than the firmware thinks."""
        ...


def request_line(id: int, method: str, params: tuple[object, ...]) -> bytes:
    """A request that does nothing at a REPL, whole or in part.

    A Ctrl-C can land at any byte, and the REPL then evaluates the rest of the line. So text is
    escaped down to letters, digits and spaces: the whole line is a literal, and any tail of it
    is a syntax error, because nothing in it can hide the last brace.
    """
    line = f'{{"jsonrpc":"2.0","id":{id},"method":{_inert(method)},"params":{_inert(params)}}}'
    if len(line) > _MAX_REQUEST:
        raise Refusal(413, "TooLarge", f"the board takes {_MAX_REQUEST} bytes in one request")
    return line.encode("ascii") + b"\r"


def _inert(value: object) -> str:
    if isinstance(value, str):
        return '"' + _NOT_PLAIN.sub(_escape, value) + '"'
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_inert, value)) + "]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{_inert(key)}:{_inert(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


def _escape(match: re.Match[str]) -> str:
    units = match[0].encode("utf-16-be", "surrogatepass").hex()
    return "".join("\\u" + units[at : at + 4] for at in range(0, len(units), 4))
