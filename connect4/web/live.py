"""The live connection: one report from the firmware goes out to every client that watches."""

import asyncio
import contextlib
import itertools
import json
from collections import deque
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from connect4.web.errors import Refusal
from connect4.web.games import Games
from connect4.web.guard import check_deadline
from connect4.web.link import Link, now_ms
from connect4.web.models import Record
from connect4.web.reports import Reports
from host_sim import frames

_TOPICS = {"games", "panel", "log", "settings", "beat", "rematch"}
_ACTIONS = ("left", "right", "down", "held", "up", "cancel")
_BEAT_S = 1.0
_LOG_LINES = 200
_MAX_WAITING = 500


class _Client:
    """A newer message replaces an unsent one with its key, so a slow client holds nobody up."""

    def __init__(self, socket: WebSocket) -> None:
        self.socket = socket
        self.game = socket.query_params.get("game")
        self.topics = set(socket.query_params.getlist("watch"))
        self.needs_game = False
        self.waiting: dict[object, str] = {}
        self.wake = asyncio.Event()

    def post(self, key: object, text: str) -> None:
        self.waiting.pop(key, None)
        self.waiting[key] = text
        if len(self.waiting) > _MAX_WAITING:
            del self.waiting[next(iter(self.waiting))]
        self.wake.set()


class Hub:
    def __init__(self, link: Link, reports: Reports, games: Games) -> None:
        self._link = link
        self._reports = reports
        self._games = games
        self._clients: set[_Client] = set()
        self._presser: _Client | None = None
        self._frame: str | None = None
        self._log: deque[tuple[int, str]] = deque(maxlen=_LOG_LINES)
        self._line_numbers = itertools.count()
        link.listener = self._hear
        games.on_rematch = self._tell_rematch

    async def beat(self) -> None:
        """A browser cannot see a WebSocket's own pings, so it could not tell that they stop."""
        while True:
            await asyncio.sleep(_BEAT_S)
            self._tell("beat", "beat", _message("beat", time=now_ms()))

    async def serve(self, socket: WebSocket) -> None:
        client = _Client(socket)
        await socket.accept()
        if not client.topics <= _TOPICS:
            await socket.close(1008, "watch must be one of: " + ", ".join(sorted(_TOPICS)))
            return
        self._join(client)
        sender = asyncio.create_task(self._send_to(client))
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                await self._obey(client, message.get("text") or "")
        finally:
            sender.cancel()
            self._clients.remove(client)
            self._ask_for_frames()
            if client is self._presser:
                await self._work_knob(client, "cancel")

    def _join(self, client: _Client) -> None:
        self._clients.add(client)
        if "beat" in client.topics:
            client.post("beat", _message("beat", time=now_ms()))
        self._post_status(client)
        if "panel" in client.topics and self._frame:
            client.post("frame", self._frame)
        if "log" in client.topics:
            for number, text in self._log:
                client.post(number, text)
        self._ask_for_frames()

    def _ask_for_frames(self) -> None:
        self._link.want_frames(any("panel" in client.topics for client in self._clients))

    async def _send_to(self, client: _Client) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):  # it has just closed
            while True:
                await client.wake.wait()
                client.wake.clear()
                while client.waiting:
                    await client.socket.send_text(client.waiting.pop(next(iter(client.waiting))))
                if client.needs_game and client.game is not None:
                    client.needs_game = False
                    with contextlib.suppress(Refusal):
                        await self._post_game(client, client.game)

    async def _post_game(self, client: _Client, id: str) -> None:
        state = await self._reports.find_game(id)
        if ("game", id) not in client.waiting:  # which would be newer
            client.post(("game", id), _game_message(id, state))
        if state and "rematch" in client.topics:
            latest = await self._games.latest_rematch(id)
            if latest["id"] != id and not latest["number"]:
                client.post("rematch", _message("rematch", id=latest["id"]))

    def _tell_rematch(self, id: str, next: str) -> None:
        for client in self._clients:
            if client.game == id and "rematch" in client.topics:
                client.post("rematch", _message("rematch", id=next))

    def _post_status(self, client: _Client) -> None:
        link = self._link
        client.needs_game = not link.away
        fields = {"away": link.away, "version": link.version, "unsaved": link.unsaved}
        client.post("status", _message("status", simulated=link.wire.simulated, **fields))

    async def _obey(self, client: _Client, text: str) -> None:
        try:
            message = json.loads(text)
            action = message["knob"]
            check_deadline(message.get("deadline"))
        except (ValueError, TypeError, KeyError, RecursionError):
            action = None
        except Refusal as refusal:
            return client.post("error", _message("error", detail=refusal.detail))
        if action in _ACTIONS:
            await self._work_knob(client, action)
        else:
            detail = 'send {"knob": ACTION}, with one of: ' + ", ".join(_ACTIONS)
            client.post("error", _message("error", detail=detail))

    async def _work_knob(self, client: _Client, action: str) -> None:
        """The button belongs to whoever pushed it last."""
        steps = [action]
        if action == "down":
            steps = ["cancel", "down"] if self._presser else steps
            self._presser = client
        elif action not in ("left", "right"):
            if client is not self._presser:
                return
            self._presser = client if action == "held" else None
        try:
            for step in steps:
                await self._link.call("knob", step)
        except Refusal as refusal:
            client.post("error", _message("error", detail=refusal.detail))

    def _hear(self, kind: str, value: Any) -> None:
        match kind:
            case "status":
                self._reports.forget()
                if self._link.away:
                    self._frame = None
                for client in self._clients:
                    self._post_status(client)
            case "game":
                id = value["id"]
                self._reports.note_game(id, value["number"], value["state"])
                text = _game_message(id, value["state"])
                for client in self._clients:
                    if client.game == id or "games" in client.topics:
                        client.post(("game", id), text)
                if value["number"]:
                    self._tell("games", "history", _message("history"))
            case "frame":
                self._frame = _message("frame", pixels=_as_seen(value))
                self._tell("panel", "frame", self._frame)
            case "settings":
                self._reports.forget("get_settings")
                self._tell("settings", "settings", _message("settings"))
            case "log":
                self._log.append((next(self._line_numbers), _message("log", line=value)))
                self._tell("log", *self._log[-1])

    def _tell(self, topic: str, key: object, text: str) -> None:
        for client in self._clients:
            if topic in client.topics:
                client.post(key, text)


def _message(type: str, **fields: object) -> str:
    return json.dumps({"type": type, **fields}, separators=(",", ":"))


def _game_message(id: str, state: dict | None) -> str:
    return _message("game", id=id, game=state and Record.of(state).model_dump(by_alias=True))


def _as_seen(frame: dict) -> list[str]:
    drives = bytes.fromhex(frame["colours"])
    colours = zip(drives[0::3], drives[1::3], drives[2::3], strict=True)
    seen = [bytes(frames.as_seen(colour)).hex() for colour in colours]
    return [seen[ord(letter) - ord("0")] for letter in frame["pixels"]]
