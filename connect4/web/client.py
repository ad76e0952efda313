"""One live connection, and the messages that wait to go out on it."""

import asyncio
import json

from starlette.websockets import WebSocket

_MAX_WAITING = 500


class Client:
    """A newer message replaces an unsent one with its key, so a slow client holds nobody up."""

    def __init__(self, socket: WebSocket) -> None:
        self.socket = socket
        self.game = socket.query_params.get("game")
        self.topics = set(socket.query_params.getlist("watch"))
        self.device = socket.query_params.get("device")  # a program has none
        self.seat = "none"
        self.seats: dict = {}  # what it was last told of them
        self.needs_game = False
        self.waiting: dict[object, str] = {}
        self.wake = asyncio.Event()

    def post(self, key: object, text: str) -> None:
        self.waiting.pop(key, None)
        self.waiting[key] = text
        if len(self.waiting) > _MAX_WAITING:
            del self.waiting[next(iter(self.waiting))]
        self.wake.set()

    def tell(self, type: str, **fields: object) -> None:
        self.post(type, message(type, **fields))


def message(type: str, **fields: object) -> str:
    return json.dumps({"type": type, **fields}, separators=(",", ":"))
