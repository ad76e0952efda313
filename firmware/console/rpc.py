"""JSON-RPC 2.0 over the console: one request a line, one answer a line."""

import asyncio

from micropython import const

from firmware.game.errors import GameError
from firmware.system import json_in
from firmware.system.json_out import has_generator, is_generator, pieces, to_json, visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from firmware.console.calls import Calls
    from firmware.hardware.serial import Port
    from firmware.system.supervisor import Faults

PARSE_ERROR = const(-32700)
_INVALID_REQUEST = const(-32600)
_NO_SUCH_METHOD = const(-32601)
_INVALID_PARAMS = const(-32602)
INTERNAL_ERROR = const(-32603)

# Each method: whose it is, the params that it requires, and those that it may be given.
METHODS = {
    "create_game": ("games", ("id", "name", "colour"), ("rows", "cols", "rules")),
    "join_game": ("games", ("id", "name", "colour"), ("level",)),
    "start_game": (
        "games",
        ("id", "names"),
        ("rows", "cols", "level", "computer", "moves", "colour", "rules"),
    ),
    "drop_token": ("games", ("id", "player", "column"), ("move_number",)),
    "pop_token": ("games", ("id", "player", "column"), ("move_number",)),
    "play_move": ("games", ("id", "player", "move"), ("move_number",)),
    "rename_and_drop": ("games", ("id", "names", "player", "column"), ("move_number",)),
    "get_state": ("games", ("id",), ()),
    "get_game": ("games", ("id",), ()),
    "get_past_game": ("games", ("number",), ()),
    "rename_player": ("games", ("id", "player", "name"), ()),
    "stop_game": ("games", ("id",), ("moves",)),
    "undo": ("games", ("id",), ("moves",)),
    "get_totals": ("games", (), ()),
    "list_games": ("calls", (), ("page", "which")),
    "host_game": ("calls", ("names", "player", "moves"), ("rows", "cols")),
    "show_game": ("calls", ("names", "moves"), ("rows", "cols")),
    "hint": ("calls", ("id",), ("prove",)),
    "analyse": ("calls", ("moves",), ("rows", "cols")),
    "review": ("calls", ("moves",), ("rows", "cols")),
    "note_hint": ("calls", ("id",), ()),
    "get_puzzle": ("calls", ("index",), ("name",)),
    "answer_puzzle": ("calls", ("index", "played"), ("name",)),
    "note_stumble": ("calls", ("index",), ("name",)),
    "get_progress": ("calls", (), ("name",)),
    "get_players": ("calls", (), ()),
    "name_player": ("calls", ("creature", "name"), ()),
    "remove_player": ("calls", ("creature",), ()),
    "cancel": ("calls", ("id",), ()),
    "get_settings": ("calls", (), ()),
    "set_settings": ("calls", ("changes",), ()),
    "watch": ("host", (), ("frames", "stored")),
    "get_status": ("host", (), ()),
    "get_frame": ("host", (), ()),
    "get_screen": ("host", (), ()),
    "knob": ("host", ("action",), ()),
    "set_time": ("host", ("ms",), ()),
}


class _BadRequest(Exception):
    """Its arguments are a code and a message."""


class Rpc:
    """Answers the requests of one port, and is that port as the host's subscriber."""

    def __init__(self, calls: "Calls", port: "Port", faults: "Faults") -> None:
        self._calls = calls
        self._owners = {"calls": calls, "games": calls.games, "host": calls.host}
        self._port = port
        self._faults = faults

    def notify(self, method: str, params: dict) -> None:
        self._post('{"jsonrpc":"2.0","method":"%s","params":' % method, params)

    def is_idle(self) -> bool:
        return not (self._port.backlog or self._port.is_busy())

    def refuse(self, line: bytes, code: int, why: str) -> None:
        """Answer a line that cannot be carried out, with its id if that much of it is sound."""
        self._post_error(json_in.find_id(line), code, why)

    async def answer(self, line: bytes, is_noise: bool) -> None:
        """Noise gets no parse error."""
        request = self._read(line, is_noise)
        if not request:
            return
        await asyncio.sleep_ms(0)  # a frame can come between the steps of a call
        try:
            result = self._call(request)
            if is_generator(result):
                key = self, str(request.get("id"))
                return self._calls.jobs.start(key, result, lambda end: self._reply(request, end))
        except Exception as error:
            result = error
        await self._reply(request, result)

    def _read(self, line: bytes, is_noise: bool) -> dict | None:
        """The request, or None if the line has had its answer or needs none."""
        try:
            request = json_in.parse(line)
        except json_in.TooLarge as error:
            return self.refuse(line, _INVALID_REQUEST, str(error))
        except ValueError as error:
            return None if is_noise else self._post_error(None, PARSE_ERROR, str(error))
        if isinstance(request, list):
            id = request[0].get("id") if request and isinstance(request[0], dict) else None
            return self._post_error(id, _INVALID_REQUEST, "there are no batches: send one a line")
        id, method = request.get("id"), request.get("method")
        if method is None and ("result" in request or "error" in request):
            return None  # an answer, such as our own from a host that echoes
        if not _is_id(id):
            self._post_error(None, _INVALID_REQUEST, "id must be a number or text")
        elif request.get("jsonrpc") != "2.0" or not isinstance(method, str):
            self._post_error(id, _INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
        else:
            return request

    def _call(self, request: dict) -> "Any":
        method = request["method"].strip().lower()
        if method not in METHODS:
            raise _BadRequest(_NO_SUCH_METHOD, "there is no such method")
        owner, required, optional = METHODS[method]
        self._calls.host.heard(self)
        params = _by_name(request.get("params", []), required, required + optional)
        return getattr(self._owners[owner], method)(**params)

    async def _reply(self, request: dict, result: "Any") -> None:
        await asyncio.sleep_ms(0)
        self._calls.host.tell_news()
        if isinstance(result, Exception):
            return self._fail(request, result)
        if "id" not in request:
            return
        try:
            head = '{"jsonrpc":"2.0","id":%s,"result":' % to_json(request["id"])
            if has_generator(result):
                await self._port.stream(_enclosed(head, result))
            else:
                self._post(head, result)
        except Exception as error:
            self._fail(request, error)

    def _post(self, head: str, last: object) -> None:
        """A state can take 1.7 KB, so this makes few copies of it."""
        self._port.post_encoded(b"".join((visible(head), visible(to_json(last)), b"}\r\n")))

    def _fail(self, request: dict, error: Exception) -> None:
        name = None
        if isinstance(error, GameError):
            code, why, name = error.code, str(error), type(error).__name__
        elif isinstance(error, _BadRequest):
            code, why = error.args
        else:
            self._faults.record(error, "the call ", request["method"])
            code, why = INTERNAL_ERROR, "internal error; the log has the traceback"
        if "id" in request:
            self._post_error(request["id"], code, why, name)

    def _post_error(self, id: object, code: int, message: str, name: str | None = None) -> None:
        data = f',"data":"{name}"' if name else ""
        self._port.post(
            '{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s%s}}'
            % (to_json(id if _is_id(id) else None), code, to_json(message), data)
        )


def _by_name(params: object, required: tuple[str, ...], names: tuple[str, ...]) -> dict:
    if isinstance(params, list) and len(params) <= len(names):
        params = dict(zip(names, params))
    if not isinstance(params, dict) or any(name not in names for name in params):
        raise _BadRequest(_INVALID_PARAMS, "the params are: " + (", ".join(names) or "none"))
    for name in required:
        if name not in params:
            raise _BadRequest(_INVALID_PARAMS, name + " is missing")
    return params


def _is_id(id: "Any") -> bool:
    if type(id) is float:
        return id - id == 0  # not so for infinity
    return id is None or type(id) in (int, str)


def _enclosed(head: str, result: dict) -> "Iterator[str]":
    yield head
    yield from pieces(result)
    yield "}"
