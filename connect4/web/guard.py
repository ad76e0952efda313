"""What every request passes first: the log, the checks of Host, Origin, token, size and age."""

import logging
import re
import secrets
import socket
import time
from collections.abc import Collection
from urllib.parse import parse_qs, quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from connect4.web.errors import Refusal
from connect4.web.link import now_ms

MAX_BODY = 16_384
UPLOAD = "/file"  # this route reads its own body, up to a limit of its own
_COOKIE = "connect4_token"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

_log = logging.getLogger("connect4")


class Gate:
    """Logs each request, and keeps out other sites' pages, also those that rebind their name."""

    def __init__(self, app: ASGIApp, origins: Collection[str], lan: bool) -> None:
        self._app = app
        self._origins = origins
        self._hosts = {"localhost", "127.0.0.1", "[::1]"}
        if lan:
            name = socket.gethostname().lower()
            self._hosts |= {name, name.partition(".")[0] + ".local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        began_s, answered = time.monotonic(), False

        async def send_and_log(message: Message) -> None:
            nonlocal answered
            if not answered:
                answered = True
                if message["type"] == "http.response.start":
                    MutableHeaders(scope=message).update(_HEADERS)
                _log_request(scope, message, began_s)
            await send(message)

        refusal = self._check(HTTPConnection(scope))
        # Uvicorn leaves the body out, going by the scope that it keeps.
        asked = {**scope, "method": "GET"} if scope.get("method") == "HEAD" else scope
        await (_refuser(refusal) if refusal else self._app)(asked, receive, send_and_log)

    def _check(self, request: HTTPConnection) -> Refusal | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        name, _, port = host.rpartition(":")
        if (name if port.isdigit() else host) not in self._hosts | {request.scope["server"][0]}:
            return Refusal(403, "ForeignHost", "the Host header does not name this server")
        if origin is not None and origin.lower() not in (f"http://{host}", *self._origins):
            return Refusal(403, "ForeignOrigin", "that Origin is not allowed: see --allow-origin")
        return None


class TokenCheck:
    """Takes the token from a header, the address, or the cookie that such an address sets."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        bearer = request.headers.get("authorization", "").rpartition(" ")[2]

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                cookie = f"{_COOKIE}={self._token}; Max-Age=31536000; Path=/; HttpOnly"
                MutableHeaders(scope=message).append("Set-Cookie", cookie + "; SameSite=Lax")
            await send(message)

        if self._fits(request.query_params.get("token", "")):
            await self._app(scope, receive, send_with_cookie)
        elif self._fits(bearer) or self._fits(request.cookies.get(_COOKIE, "")):
            await self._app(scope, receive, send)
        elif self._is_wanted_by_page(request):
            query = urlencode({**request.query_params, "token": self._token})
            await RedirectResponse(f"{quote(scope['path'])}?{query}")(scope, receive, send)
        else:
            detail = "this server needs its token: open the address that it printed"
            await _refuser(Refusal(401, "NoToken", detail))(scope, receive, send)

    def _is_wanted_by_page(self, request: HTTPConnection) -> bool:
        """Where cookies are blocked, each of the page's files hands the token on to the next."""
        query = parse_qs(request.headers.get("referer", "").partition("?")[2])
        is_file = request.scope["type"] == "http" and request.scope["path"].startswith("/static/")
        return is_file and self._fits(query.get("token", [""])[0])

    def _fits(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), self._token.encode())


class BodyCheck:
    """Reads a body up to the limit, and has it taken as JSON whatever type `curl -d` gave it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] == UPLOAD:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            unread: list[Message] = [{"type": "http.request", "body": await _body_of(request)}]
            check_deadline(request.headers.get("deadline"))
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send)
        except ClientDisconnect:
            return
        MutableHeaders(scope=scope)["content-type"] = "application/json"

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send)


async def _body_of(request: Request) -> bytes:
    body = b""
    async for part in request.stream():
        body += part
        if len(body) > MAX_BODY:
            raise Refusal(413, "TooLarge", f"the body is larger than {MAX_BODY} bytes")
    return body


def check_deadline(ms: object) -> None:
    """Refuses what was held up until its sender had given up on it."""
    if ms is None:
        return
    if not re.fullmatch("[0-9]{1,15}", str(ms)):
        raise Refusal(422, "BadArgument", "a deadline is in milliseconds since 1970")
    if now_ms() > int(str(ms)):
        raise Refusal(409, "TooLate", "that reached the server too late, and was not done")


def _refuser(refusal: Refusal) -> ASGIApp:
    async def refuse(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before the handshake, this is a 403
        else:
            headers = {"WWW-Authenticate": "Bearer"} if refusal.status == 401 else None
            await refusal.response(headers)(scope, receive, send)

    return refuse


def _log_request(scope: Scope, answer: Message, began_s: float) -> None:
    """Without the query, which may hold the token."""
    status = answer.get("status") or (101 if answer["type"] == "websocket.accept" else 403)
    client, ms = (scope.get("client") or "?")[0], (time.monotonic() - began_s) * 1000
    path = quote(scope["path"], errors="replace")[:200]
    _log.info("%s %s %s %d %.0f ms", client, scope.get("method", "GET"), path, status, ms)
