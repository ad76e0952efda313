"""JSON-RPC with the firmware, and knowing at any moment whether the firmware is running."""

import asyncio
import contextlib
import itertools
import json
import logging
import random
import re
import time
from collections.abc import Callable
from typing import Any

from connect4.web.errors import BoardAway, Refusal, from_firmware
from connect4.web.wire import Wire, request_line
from firmware import VERSION

_ANSWER_S = 5.0
_PROBE_S = 0.5
_PATIENT_PROBES = 10
_BEAT_S = 2.0
_BEATS_PER_STATUS, _BEATS_PER_CLOCK = 5, 300
_MAX_LINE = 16_384
_NO_SUCH_METHOD = -32601
_FIRST_STATUS = {"version": "1.0.0"}  # that release cannot be asked
_STARTING = "the board is starting"
_SILENT = "the board does not answer"
_AT_REPL = "the game is stopped at the REPL: reset the board, or plug it in again"
_OTHER_RELEASE = "the board's firmware is {}, not {}: stop the server and run `make flash`"
# These may also end a line that a reset cut short.
_NOTICE = re.compile(r'\d notice: {"jsonrpc":"2.0","method":"(started|stopped)",.*}$')
_NOTICES = {"started": _STARTING, "stopped": _AT_REPL}

_log = logging.getLogger("connect4")


class Link:
    """Until the firmware has answered a probe, nothing but that probe is sent."""

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.away: str | None = _STARTING  # why no call can be made
        self.version: str | None = None  # of the firmware, once it has said
        self.unsaved: str | None = None  # why changes are not reaching the flash
        # Takes "status", "log", and the firmware's notifications. After "status", all may differ.
        self.listener: Callable[[str, Any], None] = lambda kind, value: None
        self._frames = False
        self._changes = 0
        # An answer that was left in the port by an earlier server must not pass for one to us.
        self._ids = itertools.count(random.SystemRandom().randrange(1000, 900_000))
        # Probes share an id, so that a board too slow for one is heard during the next.
        self._probe_id = next(self._ids)
        self._unanswered = self._beats = 0
        self._awaited: dict[int, asyncio.Future[dict]] = {}
        # The next call waits in the port while one is answered, so the board never idles between.
        self._turn = asyncio.Semaphore(2)
        self._wake = asyncio.Event()
        self._partial = b""

    async def run(self) -> None:
        soon = asyncio.get_running_loop().call_soon_threadsafe

        def receive(data: bytes) -> None:
            soon(self._receive, data)

        def lost(why: str) -> None:
            soon(self._set_away, why)

        self.wire.open(receive, lost)
        try:
            while True:
                self._wake.clear()
                with contextlib.suppress(Refusal):
                    await (self._probe() if self.away else self._beat())
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(0.1 if self.away else _BEAT_S):
                        await self._wake.wait()
        finally:
            self.wire.close()

    async def call(self, method: str, *params: object) -> Any:
        """Raises Refusal."""
        self.require_board()
        async with self._turn:
            self.require_board()
            try:
                answer = await self._exchange(next(self._ids), method, params, _ANSWER_S)
            except TimeoutError:
                self._set_away(_SILENT)
                raise BoardAway(_SILENT) from None
        return _result(answer)

    def require_board(self) -> None:
        if self.away:
            raise BoardAway(self.away)

    def want_frames(self, wanted: bool) -> None:
        if wanted != self._frames:
            self._frames = wanted
            self._wake.set()

    async def _probe(self) -> None:
        """Only this release will do, since the server reads games with the firmware's own code."""
        async with self._turn:
            try:
                answer = await self._exchange(self._probe_id, "get_status", (), _PROBE_S)
                self._probe_id = next(self._ids)
                is_unknown = answer.get("error", {}).get("code") == _NO_SUCH_METHOD
                self._take_status(_FIRST_STATUS if is_unknown else _result(answer))
                if self.version != VERSION:
                    return self._set_away(_OTHER_RELEASE.format(self.version, VERSION))
                # This also turns frames off, so that turning them on brings the present one.
                answer = await self._exchange(next(self._ids), "watch", (), _ANSWER_S)
                self._changes = _result(answer)
                await self._exchange(next(self._ids), "set_time", (now_ms(),), _ANSWER_S)
                self._set_away(None)
            except TimeoutError:
                self._unanswered += 1
                if self._unanswered > _PATIENT_PROBES:
                    self._set_away(_SILENT)

    async def _beat(self) -> None:
        before = self._changes
        count = await self.call("watch", self._frames, True)  # stored moves come much sooner
        # Later changes may have overtaken the answer on its way here.
        if not before <= count <= self._changes:
            self._missed(count)
        self._beats += 1
        if self._beats % _BEATS_PER_STATUS:  # each call may keep a move waiting
            return
        # The notification `status` has no count, so its loss would go unnoticed.
        self._take_status(await self.call("get_status"))
        # A Pico's crystal keeps time. The simulator's clock hurries and waits.
        if self.wire.simulated or self._beats % _BEATS_PER_CLOCK == 0:
            await self.call("set_time", now_ms())

    async def _exchange(self, id: int, method: str, params: tuple, patience_s: float) -> dict:
        line = request_line(id, method, params)
        answer = asyncio.get_running_loop().create_future()
        self._awaited[id] = answer
        self.wire.send(line)
        try:
            async with asyncio.timeout(patience_s):
                return await answer
        finally:
            del self._awaited[id]

    def _receive(self, data: bytes) -> None:
        *lines, partial = (self._partial + data).split(b"\n")
        self._partial = partial[-_MAX_LINE:]
        for line in lines:
            text = line.decode(errors="replace").rstrip("\r")
            if notice := _NOTICE.search(text):
                self._set_away(_NOTICES[notice[1]])
            elif text.startswith("{"):
                self._take_message(text)
            elif text:
                self._take_log(text)

    def _take_message(self, text: str) -> None:
        try:
            message = json.loads(text)
        except ValueError:
            return  # a REPL's repr of the probe, or a line that a reset cut short
        if "result" in message or "error" in message:
            answer = self._awaited.get(message.get("id"))
            if answer and not answer.done():
                answer.set_result(message)
        elif message.get("method") == "status":
            self._take_status(message["params"])
        elif "id" not in message and "method" in message:
            count = message["params"].get("count")
            if count is not None:
                if count != self._changes + 1:
                    self._missed(count)
                self._changes = count
            if not self.away:
                self.listener(message["method"], message["params"])

    def _take_status(self, status: dict) -> None:
        self.version, before = status.get("version"), self.unsaved
        self.unsaved = status.get("unsaved")
        if self.unsaved != before:
            _log.warning(f"Not saved: {self.unsaved}" if self.unsaved else "All is saved again")
            if not self.away:
                self.listener("status", None)

    def _take_log(self, text: str) -> None:
        if text.startswith(">>> "):
            self._set_away(_AT_REPL)
        if not text.startswith(">>> {"):
            self.listener("log", text)

    def _missed(self, count: int) -> None:
        self._changes = count
        if not self.away:
            self.listener("status", None)

    def _set_away(self, why: str | None) -> None:
        self._unanswered = 0
        for answer in self._awaited.values():
            if why and not answer.done():
                answer.set_exception(BoardAway(why))
        if why != self.away:
            self.away = why
            self._wake.set()
            _log.info(f"Waiting: {why}" if why else "The board is ready")
            self.listener("status", why)


def _result(answer: dict) -> Any:
    if "error" in answer:
        raise from_firmware(answer["error"])
    return answer["result"]


def now_ms() -> int:
    return time.time_ns() // 1_000_000
