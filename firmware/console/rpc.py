"""JSON-RPC 2.0 over the console: one request a line, one answer a line."""

import asyncio

from micropython import const

from firmware.game.errors import NO_ROOM, Busy, GameError
from firmware.system import json_in
from firmware.system.json_out import pieces, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from firmware.hardware.serial import Port
    from firmware.service.service import Service
    from firmware.system.supervisor import Faults

PARSE_ERROR = const(-32700)
_INVALID_REQUEST = const(-32600)
_NO_SUCH_METHOD = const(-32601)
_INVALID_PARAMS = const(-32602)
INTERNAL_ERROR = const(-32603)
_LONG_BYTES = const(200)

# Each method: its group in the service (- for none; job for a long call), how many params it
# requires, and their names.
_METHODS = """
create_game games 3 id name colour rows cols
join_game games 3 id name colour level
start_game games 2 id names rows cols level computer moves colour
drop_token games 3 id player column move_number
rename_and_drop games 4 id names player column move_number
get_state games 1 id
get_game games 1 id
get_past_game games 1 number
rename_player games 3 id player name
stop_game games 1 id moves
undo games 1 id moves
list_games - 0 page which
get_totals games 0
hint job 1 id prove
analyse job 1 moves rows cols
review job 1 moves rows cols
note_hint coach 1 id
get_puzzle coach 1 index
answer_puzzle job 2 index played
get_progress coach 0 name
cancel - 1 id
get_settings - 0
set_settings - 1 changes
watch host 0 frames stored
get_status host 0
get_frame host 0
get_screen host 0
knob host 1 action
set_time host 1 ms
"""


class _BadRequest(Exception):
    """Its arguments are a code and a message."""


class Rpc:
    """Answers the requests of one port, and is that port as the service's subscriber."""

    def __init__(self, service: "Service", port: "Port", faults: "Faults") -> None:
        self._service = service
        self._port = port
        self._faults = faults
        self.is_noisy = False  # the port; noise gets no parse error

    def notify(self, method: str, params: dict) -> None:
        head = '{"jsonrpc":"2.0","method":"%s","params":' % method
        self._port.post(head, *pieces(params), "}")

    def is_idle(self) -> bool:
        return not (self._port.backlog or self._port.is_busy())

    def refuse(self, line: bytes, code: int, why: str) -> None:
        """Answer a line that cannot be carried out, with its id if that much of it is sound."""
        self._post_error(json_in.find_id(line), code, why)

    def put_off(self, line: bytes) -> None:
        """Answer a request that there is no heap to read. Nothing has been carried out."""
        self._post_error(json_in.find_id(line[:_LONG_BYTES]), Busy.code, NO_ROOM, "Busy")

    def _read(self, line: bytes) -> dict | None:
        """The request, or None if the line has had its answer or needs none."""
        try:
            if len(line) > _LONG_BYTES:
                self._service.calls.claim()
            request = json_in.parse(line)
        except (MemoryError, Busy):
            return self.put_off(line)
        except json_in.TooLarge as error:
            return self.refuse(line, _INVALID_REQUEST, str(error))
        except ValueError as error:
            return None if self.is_noisy else self._post_error(None, PARSE_ERROR, str(error))
        if isinstance(request, list):
            return self.refuse(line, _INVALID_REQUEST, "there are no batches: send one a line")
        id, method = request.get("id"), request.get("method")
        if method is None and ("result" in request or "error" in request):
            return None  # an answer, such as our own from a host that echoes
        if not _is_id(id):
            self._post_error(None, _INVALID_REQUEST, "id must be a number or text")
        elif request.get("jsonrpc") != "2.0" or not isinstance(method, str):
            self._post_error(id, _INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a method')
        else:
            return request

    async def answer(self, line: bytes) -> None:
        request = self._read(line)
        if not request:
            return
        if len(line) > _LONG_BYTES:  # the panel has waited long enough
            await asyncio.sleep_ms(1)
        method = request["method"].strip().lower()
        id, wants_answer, service = request.get("id"), "id" in request, self._service

        async def answer(result: object) -> None:
            if isinstance(result, Exception):
                code, why, name = self._explain(result, method)
                if wants_answer:
                    self._post_error(id, code, why, name)
            elif wants_answer:
                await self._port.stream(_reply(id, result))

        try:
            group, required, *names = _row(method)
            service.host.heard(self)
            params = _by_name(request.get("params", []), names, int(required))
            if group == "job":
                service.calls.start((self, str(id)), method, params, answer)
            else:
                owner = service if group == "-" else getattr(service, group)
                await answer(getattr(owner, method)(**params))
        except MemoryError:
            raise
        except Exception as error:
            await answer(error)

    def _explain(self, error: Exception, method: str) -> tuple[int, str, str | None]:
        """Its code, message and name."""
        if isinstance(error, GameError):
            return error.code, str(error), type(error).__name__
        if isinstance(error, _BadRequest):
            return error.args[0], error.args[1], None
        self._faults.record(error, "the call ", method)
        return INTERNAL_ERROR, "internal error; the log has the traceback", None

    def _post_error(self, id: object, code: int, message: str, name: str | None = None) -> None:
        self._port.post(
            '{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s%s}}'
            % (
                to_json(id if _is_id(id) else None),
                code,
                to_json(message),
                f',"data":"{name}"' if name else "",
            )
        )


def _row(method: str) -> "Sequence[str]":
    """The words after its name in `_METHODS`."""
    at = _METHODS.find("\n" + method + " ")
    if at < 0 or len(method.split()) != 1:
        raise _BadRequest(_NO_SUCH_METHOD, "there is no such method")
    return _METHODS[at : _METHODS.find("\n", at + 1)].split()[1:]


def _by_name(params: object, names: list[str], required: int) -> dict:
    if isinstance(params, list) and len(params) <= len(names):
        params = dict(zip(names, params))
    if not isinstance(params, dict) or any(name not in names for name in params):
        raise _BadRequest(_INVALID_PARAMS, "the params are: " + (", ".join(names) or "none"))
    for name in names[:required]:
        if name not in params:
            raise _BadRequest(_INVALID_PARAMS, name + " is missing")
    return params


def _is_id(id: "Any") -> bool:
    if type(id) is float:
        return id - id == 0  # not so for infinity
    return id is None or type(id) in (int, str)


def _reply(id: object, result: object) -> "Iterator[str]":
    """Each piece is held back until the next is known, so that a short reply is one piece."""
    line = '{"jsonrpc":"2.0","id":%s,"result":' % to_json(id)
    for piece in pieces(result):
        if len(line) + len(piece) > _LONG_BYTES:
            yield line
            line = piece  # not copied, since a long one needs a large gap
        else:
            line += piece
    if len(line) > _LONG_BYTES:
        yield line
        line = ""
    yield line + "}"
