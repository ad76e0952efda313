"""Keeps half-sent requests from using up the open files, which the simulator's flash needs too.

Uvicorn has no option for that: it waits for a request for ever, and `limit_concurrency` refuses
whole requests but closes nothing. So the socket keeps the time, and hears from the application.
"""

import asyncio
import contextlib
import socket
import sys
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

if sys.platform == "win32":
    _FILES = 512  # all that select() takes there
else:
    import resource

    _FILES = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
_MAX_CONNECTIONS = _FILES - 64
_REQUEST_S = 5.0
_LONG_BODY = 250_000  # an upload gets that time again for every so many bytes

Ends = tuple[Any, Any]  # the server's address and the client's


class Listener(socket.socket):
    def __init__(self, host: str, port: int) -> None:
        super().__init__(fileno=socket.create_server((host, port)).detach())
        self.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._open: dict[Ends, socket.socket] = {}
        self._timers: dict[Ends, asyncio.TimerHandle] = {}  # of awaited requests, oldest first

    def accept(self) -> tuple[socket.socket, Any]:
        """When files run short, the oldest awaited request makes way. That may be the newcomer."""
        self._open = {ends: one for ends, one in self._open.items() if one.fileno() >= 0}
        if len(self._open) >= _MAX_CONNECTIONS:
            raise BlockingIOError  # asyncio comes back once it has closed the one that was dropped
        connection, client = super().accept()
        ends = connection.getsockname(), client
        self._open[ends] = connection
        self.start_timer(ends)
        if len(self._open) == _MAX_CONNECTIONS:
            self._drop(next(awaited for awaited in self._timers if awaited in self._open))
        return connection, client

    def start_timer(self, ends: Ends) -> None:
        self.stop_timer(ends)
        self._timers[ends] = asyncio.get_running_loop().call_later(_REQUEST_S, self._drop, ends)

    def stop_timer(self, ends: Ends) -> None:
        if timer := self._timers.pop(ends, None):
            timer.cancel()

    def _drop(self, ends: Ends) -> None:
        self.stop_timer(ends)
        with contextlib.suppress(KeyError, OSError):  # it has closed already
            self._open[ends].shutdown(socket.SHUT_RDWR)


def timed(app: ASGIApp, listener: Listener) -> ASGIApp:
    """Stops a connection's timer while it is live, and from a whole request to its answer."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        ends = scope.get("server"), scope.get("client")
        received = 0

        async def receive_and_note() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if message["type"] in ("http.request", "websocket.connect"):
                if not message.get("more_body"):
                    listener.stop_timer(ends)
                elif received >= _LONG_BODY:
                    received = 0
                    listener.start_timer(ends)
            return message

        async def send_and_note(message: Message) -> None:
            await send(message)
            if message["type"] == "http.response.body" and not message.get("more_body"):
                listener.start_timer(ends)

        await app(scope, receive_and_note, send_and_note)

    return serve
