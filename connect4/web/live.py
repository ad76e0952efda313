"""The live connection: one report from the firmware goes out to every client that watches."""

import asyncio
import contextlib
import itertools
import json
import re
from collections import deque
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from connect4.web import consent, knob, seats
from connect4.web.client import Client, message
from connect4.web.errors import Refusal
from connect4.web.games import Games
from connect4.web.guard import check_deadline
from connect4.web.link import Link, now_ms
from connect4.web.models import KNOB, Record
from connect4.web.reports import Reports
from connect4.web.seating import Seating
from connect4.web.wire import Leds
from host_sim import frames
from host_sim.parts import Frame
from host_sim.runtime import load_pure

_game_file = load_pure("firmware.storage.game_file")
_TOPICS = {"games", "panel", "log", "settings", "beat", "rematch", "screen", "seats"}
_ORDERS = {"knob": knob.ACTIONS, "seat": seats.SEATS, "undo": consent.ACTIONS}
_USAGE = "send " + ", or ".join(
    f'{{"{key}": one of {", ".join(values)}}}' for key, values in _ORDERS.items()
)
_BEAT_S = 1.0
_LOG_LINES = 200


class Hub:
    def __init__(self, link: Link, reports: Reports, games: Games, seated: seats.Seats) -> None:
        self._link = link
        self._reports = reports
        self._games = games
        self._clients: set[Client] = set()
        self._consent = consent.Consent(self._clients, reports, games)
        self._seating = Seating(self._clients, reports, seated, self._consent)
        self._caption: str | None = None  # the message, as `_frame` is
        self._knob = knob.Knob(link)
        self._frame: str | None = None
        self._log: deque[tuple[int, str]] = deque(maxlen=_LOG_LINES)
        self._line_numbers = itertools.count()
        link.listener = self._hear
        games.on_rematch = self._tell_rematch

    async def beat(self) -> None:
        """A browser cannot see a WebSocket's own pings, so it could not tell that they stop."""
        while True:
            await asyncio.sleep(_BEAT_S)
            self._tell("beat", "beat", message("beat", time=now_ms()))

    async def serve(self, socket: WebSocket) -> None:
        client = Client(socket)
        await socket.accept()
        if not client.topics <= _TOPICS:
            await socket.close(1008, "watch must be one of: " + ", ".join(sorted(_TOPICS)))
            return
        if client.device is not None and not re.fullmatch(seats.DEVICE, client.device):
            await socket.close(1008, "device must be 1 to 64 letters, digits or dashes")
            return
        self._join(client)
        sender = asyncio.create_task(self._send_to(client))
        try:
            while (event := await socket.receive())["type"] == "websocket.receive":
                await self._obey(client, event.get("text") or "")
        finally:
            sender.cancel()
            self._clients.remove(client)
            self._consent.leave(client)
            self._ask_for_frames()
            with contextlib.suppress(Refusal):
                await self._knob.work(client, "cancel")

    def _join(self, client: Client) -> None:
        self._clients.add(client)
        if "beat" in client.topics:
            client.tell("beat", time=now_ms())
        self._post_status(client)
        if "panel" in client.topics and self._frame:
            client.post("frame", self._frame)
        if "screen" in client.topics and self._caption:
            client.post("screen", self._caption)
        if "log" in client.topics:
            for number, text in self._log:
                client.post(number, text)
        self._ask_for_frames()

    def _ask_for_frames(self) -> None:
        self._link.want_frames(any(client.topics & {"panel", "screen"} for client in self._clients))

    async def _send_to(self, client: Client) -> None:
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

    async def _post_game(self, client: Client, id: str) -> None:
        state = await self._reports.find_game(id)
        if ("game", id) not in client.waiting:  # which would be newer
            if state:
                self._seating.show(state)
            client.post(("game", id), _game_message(id, state))
        if state and "rematch" in client.topics:
            latest = await self._games.latest_rematch(id)
            if latest["id"] != id and not latest["number"]:
                _post_rematch(client, latest)

    def _tell_rematch(self, id: str, next: dict) -> None:
        for client in self._clients:
            if client.game == id and "rematch" in client.topics:
                _post_rematch(client, next)

    def _post_status(self, client: Client) -> None:
        link = self._link
        client.needs_game = not link.away
        fields = {"away": link.away, "version": link.version, "unsaved": link.unsaved}
        client.tell("status", simulated=link.wire.simulated, **fields)

    async def _obey(self, client: Client, text: str) -> None:
        try:
            order = json.loads(text)
        except (ValueError, RecursionError):
            order = None
        try:
            match order:
                case {"knob": action} if action in knob.ACTIONS:
                    check_deadline(order.get("deadline"))
                    await self._knob.work(client, action, _held_ms(order))
                case {"undo": action} if action in consent.ACTIONS:
                    check_deadline(order.get("deadline"))
                    await self._consent.obey(client, action)
                case {"seat": seat} if seat in seats.SEATS:
                    await self._seating.obey(client, seat, order.get("by", "choice"))
                case _:
                    client.tell("error", error="BadArgument", detail=_USAGE)
        except Refusal as refusal:
            client.tell("error", error=refusal.name, detail=refusal.detail)

    def _hear(self, kind: str, value: Any) -> None:
        match kind:
            case "status":
                self._reports.forget()
                if self._link.away:
                    self._frame = self._caption = None
                for client in self._clients:
                    self._post_status(client)
            case "game":
                self._tell_game(value["id"], value["number"], value["state"])
            case "moved":
                game = _game_file.decode(value["game"])
                self._tell_game(game.id, None, game.state())
            case "frame":
                self._frame = _frame_message(value, self._link.wire.leds())
                self._tell("panel", "frame", self._frame)
            case "screen":
                self._caption = message("screen", caption=value["caption"])
                self._tell("screen", "screen", self._caption)
            case "settings":
                self._reports.forget("get_settings")
                self._tell("settings", "settings", message("settings"))
            case "log":
                self._log.append((next(self._line_numbers), message("log", line=value)))
                self._tell("log", *self._log[-1])

    def _tell_game(self, id: str, number: int | None, state: dict | None) -> None:
        self._reports.note_game(id, number, state)
        self._consent.lapse(id)
        if number and id == KNOB:
            self._seating.end_at_knob()
        if state:
            self._seating.show(state)
        text = _game_message(id, state)
        for client in self._clients:
            if client.game == id or "games" in client.topics:
                client.post(("game", id), text)
        if number:
            self._tell("games", "history", message("history"))

    def _tell(self, topic: str, key: object, text: str) -> None:
        for client in self._clients:
            if topic in client.topics:
                client.post(key, text)


def _held_ms(order: dict) -> int:
    ms = order.get("heldMs", 0)
    if type(ms) is not int:
        raise Refusal(422, "BadArgument", "heldMs is a whole number of milliseconds")
    return ms


def _game_message(id: str, state: dict | None) -> str:
    return message("game", id=id, game=state and Record.of(state).model_dump(by_alias=True))


def _post_rematch(client: Client, state: dict) -> None:
    client.tell("rematch", id=state["id"], playerColours=Record.of(state).player_colours)


def _frame_message(frame: dict, leds: Leds | None) -> str:
    """`leds` are what the panel really shows, where that is known better than by the firmware."""
    if not leds and (panel := frame.get("panel")):
        leds = Leds(panel["width"], _drives(panel))
    shape = {"panel": {"width": leds.width, "pixels": _as_seen(leds.drives)}} if leds else {}
    return message("frame", pixels=_as_seen(_drives(frame)), **shape)


def _drives(frame: dict) -> Frame:
    data = bytes.fromhex(frame["colours"])
    colours = list(zip(data[0::3], data[1::3], data[2::3], strict=True))
    return tuple(colours[ord(letter) - ord("0")] for letter in frame["pixels"])


def _as_seen(drives: Frame) -> list[str]:
    seen = {drive: bytes(frames.as_seen(drive)).hex() for drive in set(drives)}
    return [seen[drive] for drive in drives]
