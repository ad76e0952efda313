"""Keeps half-sent requests from using up the open files, which the simulator's flash needs too."""

import asyncio
import os
import socket
import sys
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

_REQUEST_S = 5.0
_SPARE_FILES = 32


class Listener(socket.socket):
    def __init__(self, host: str, port: int) -> None:
        super().__init__(fileno=socket.create_server((host, port), backlog=512).detach())
        self.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def accept(self) -> tuple[socket.socket, Any]:
        """When files run short, the oldest half-sent request makes way, or else the newcomer."""
        if not self._is_crowded():
            return super().accept()
        if not TimedRequests.drop_oldest():
            super().accept()[0].close()
        raise BlockingIOError  # asyncio comes back on its next turn

    def _is_crowded(self) -> bool:
        if sys.platform == "win32":
            return False
        import resource

        limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        lowest_free = os.dup(self.fileno())
        os.close(lowest_free)
        return limit != resource.RLIM_INFINITY and lowest_free >= limit - _SPARE_FILES


class TimedRequests(H11Protocol):
    """Closes a connection whose request is not whole in time. Uvicorn would wait for ever."""

    _incomplete: dict["TimedRequests", asyncio.TimerHandle] = {}  # oldest first

    @classmethod
    def drop_oldest(cls) -> bool:
        loop = asyncio.get_running_loop()
        oldest = next((one for one in list(cls._incomplete) if one.loop is loop), None)
        if oldest:
            oldest._drop()
        return oldest is not None

    def connection_made(self, transport: asyncio.Transport) -> None:
        super().connection_made(transport)
        self._time_request()

    def handle_events(self) -> None:
        super().handle_events()
        self._time_request()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _time_request(self) -> None:
        upgraded = self.transport.get_protocol() is not self
        if upgraded or self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            self._stop_timer()
        elif self not in self._incomplete:
            self._incomplete[self] = self.loop.call_later(_REQUEST_S, self._drop)

    def _drop(self) -> None:
        self._stop_timer()
        self.transport.close()

    def _stop_timer(self) -> None:
        if timer := self._incomplete.pop(self, None):
            timer.cancel()
