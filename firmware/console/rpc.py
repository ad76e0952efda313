"""JSON-RPC 2.0 over the console: one request a line, one answer a line."""

from firmware import heap
from firmware.console.log import to_json
from firmware.game import GameError
from firmware.storage.strict_json import Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from firmware.console.remote import Remote
    from firmware.console.session import Session

PARSE_ERROR = -32700
_INVALID_REQUEST = -32600
_NO_SUCH_METHOD = -32601
_INVALID_PARAMS = -32602
_INTERNAL_ERROR = -32603

# The calls of `Games`: the names of their parameters, and how many of those are required.
_GAME_CALLS = {
    "create_game": (("id", "name", "colour", "rows", "cols"), 3),
    "join_game": (("id", "name", "colour", "level"), 3),
    "drop_token": (("id", "player", "column", "move_number"), 3),
    "get_state": (("id",), 1),
    "get_game": (("id",), 1),
    "get_past_game": (("number",), 1),
    "rename_player": (("id", "player", "name"), 3),
    "stop_game": (("id",), 1),
    "list_games": (("page", "which"), 0),
    "get_totals": ((), 0),
}
# Likewise those of `Remote`, which is loaded by the first of them.
_REMOTE_CALLS = {
    "watch": (("frames",), 0),
    "get_frame": ((), 0),
    "knob": (("action",), 1),
    "get_settings": ((), 0),
    "set_settings": (("changes",), 1),
    "set_time": (("ms",), 1),
    "rename_and_drop": (("id", "names", "player", "column", "move_number"), 4),
}
_remote: "Remote | None" = None


class _BadRequest(Exception):
    """Its arguments are a code and a message."""


def answer(session: "Session", line: str, noisy: bool = False) -> list[str] | None:
    """The pieces of the reply's line, or None for a notification. Noise gets no parse error."""
    try:
        request = {member[0]: member[1] for member in Reader(line.encode()).members()}
    except ValueError as error:
        return None if noisy else error_reply(None, PARSE_ERROR, f"bad JSON: {error}")
    id = request.get("id")
    if id is not None and type(id) not in (int, float, str):
        return error_reply(None, _INVALID_REQUEST, "id must be a number or text")
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return error_reply(id, _INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
    reply = _call(session, id, request["method"].strip().lower(), request.get("params", []))
    return reply if "id" in request else None


def error_reply(id: object, code: int, message: str, name: str | None = None) -> list[str]:
    error: dict[str, object] = {"code": code, "message": message}
    if name:
        error["data"] = name
    return _reply(id, "error", error)


def _reply(id: object, kind: str, value: object) -> list[str]:
    pieces = ['{"jsonrpc":"2.0","id":' + to_json(id) + ',"' + kind + '":']
    if isinstance(value, dict) and "games" in value:
        # A page goes out game by game: in one piece it would not fit a Pico W's heap.
        games = value.pop("games")
        pieces.append(to_json(value)[:-1] + ',"games":[')
        while games:
            pieces.append(to_json(games.pop(0)) + ("," if games else ""))
        return pieces + ["]}}"]
    return pieces + [to_json(value), "}"]


def _call(session: "Session", id: object, method: str, params: object) -> list[str]:
    try:
        function, names, required = _find(session, method)
        return _reply(id, "result", function(**_bind(params, names, required)))
    except _BadRequest as error:
        return error_reply(id, error.args[0], error.args[1])
    except GameError as error:
        return error_reply(id, error.code, str(error), type(error).__name__)
    except Exception as error:
        session.app.supervisor.record("the call " + method, error)
        return error_reply(id, _INTERNAL_ERROR, "internal error; the log has the traceback")


def _find(session: "Session", method: str) -> "tuple[Callable[..., Any], tuple[str, ...], int]":
    global _remote
    if method in _REMOTE_CALLS and not _remote:
        heap.make_room("console.remote")
        from firmware.console.remote import Remote

        _remote = Remote(session.app)
    if _remote:
        _remote.heard(session.port)
    if method in _REMOTE_CALLS:
        names, required = _REMOTE_CALLS[method]
        return getattr(_remote, method), names, required
    if method not in _GAME_CALLS:
        raise _BadRequest(_NO_SUCH_METHOD, "there is no such method")
    names, required = _GAME_CALLS[method]
    return getattr(session.app.games, method), names, required


def _bind(params: object, names: tuple[str, ...], required: int) -> "dict[str, Any]":
    if isinstance(params, list) and len(params) <= len(names):
        params = dict(zip(names, params))
    if not isinstance(params, dict) or any(name not in names for name in params):
        raise _BadRequest(_INVALID_PARAMS, "the params are: " + (", ".join(names) or "none"))
    for name in names[:required]:
        if name not in params:
            raise _BadRequest(_INVALID_PARAMS, name + " is missing")
    return params
