"""Puts the routes, the live connection and the page behind the guards."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Collection, Sequence
from http import HTTPStatus
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware import Middleware
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException
from starlette.routing import Match

from connect4.web import api, coach, files, guard, history, page, players, training
from connect4.web.connections import Listener, timed
from connect4.web.errors import Refusal
from connect4.web.games import Games
from connect4.web.hints import Hints
from connect4.web.link import Link
from connect4.web.live import Hub
from connect4.web.reports import Reports
from connect4.web.seats import Seats
from connect4.web.thinker import Thinker

_METHODS = ("GET", "POST", "PATCH", "DELETE")


class Server(uvicorn.Server):
    """Run it on its listener. One with a token answers on the network."""

    def __init__(
        self,
        link: Link,
        listener: Listener,
        token: str | None = None,
        origins: Collection[str] = (),
        addresses: Sequence[str] = (),
        seats_file: Path | None = None,
    ) -> None:
        self._thinker = Thinker()
        app = _application(link, self._thinker, Seats(seats_file), token, origins, addresses)
        config = uvicorn.Config(
            timed(app, listener),
            loop="asyncio:SelectorEventLoop",  # the others would not call the listener's accept
            http="h11",  # which limits the size of headers
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            ws_max_size=guard.MAX_BODY,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._thinker.is_stopping = True  # or uvicorn would wait for the searches
        await super().shutdown(sockets)


def _application(
    link: Link,
    thinker: Thinker,
    seats: Seats,
    token: str | None,
    origins: Collection[str],
    addresses: Sequence[str],
) -> FastAPI:
    reports = Reports(link)
    games = Games(link, reports, seats)
    hub = Hub(link, reports, games, seats)

    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(job) for job in (link.run(), hub.beat())]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    cors = Middleware(
        CORSMiddleware,
        allow_origins=list(origins),
        allow_methods=_METHODS,
        allow_headers=["Authorization", "Deadline", "Device"],
        expose_headers=["Location"],
    )
    app = FastAPI(
        title="Connect Four",
        version="1",
        lifespan=lifespan,
        responses=api.PROBLEMS,
        docs_url=None,  # these two pages load scripts from elsewhere
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        # A browser's preflight carries no token, so CORS comes before that check.
        middleware=[
            Middleware(guard.Gate, origins, lan=bool(token)),
            cors,
            *([Middleware(guard.TokenCheck, token)] if token else []),
            Middleware(guard.BodyCheck),
        ],
    )
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    api.add_games(app, link, reports, games)
    coach.add_to(app, Hints(link, reports, thinker), thinker)
    training.add_to(app, link, thinker)
    players.add_to(app, link)
    files.add_to(app)
    history.add_to(app, reports, thinker)
    api.add_board(app, link, reports)
    app.add_api_websocket_route("/live", hub.serve)
    page.add_to(app, token, addresses)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return error.response({"Retry-After": "1"} if error.status in (429, 503) else None)
    if isinstance(error, RequestValidationError):
        return _invalid(error.errors()[0]).response()
    assert isinstance(error, HTTPException)
    if error.status_code == 400:  # FastAPI's word for a body that the JSON reader gave up on
        return Refusal(400, "BadJson", "the body is not JSON in UTF-8").response()
    name = HTTPStatus(error.status_code).phrase.replace(" ", "")
    headers = {"Allow": _allowed(request)} if error.status_code == 405 else None
    return Refusal(error.status_code, name, error.detail).response(headers)


def _allowed(request: Request) -> str:
    """Starlette names only the methods of the first route that has the path."""

    def takes(method: str) -> bool:
        scope = {"type": "http", "path": request.scope["path"], "method": method, "headers": []}
        return any(route.matches(scope)[0] is Match.FULL for route in request.app.routes)

    methods = ["GET"] if request.scope["path"].startswith("/static/") else filter(takes, _METHODS)
    return ", ".join(methods).replace("GET", "GET, HEAD")


def _invalid(fault: dict) -> Refusal:
    if fault["type"] == "json_invalid":
        cause = f"{fault['ctx']['error'].removesuffix(' at')} at character {fault['loc'][1]}"
        return Refusal(400, "BadJson", f"the body is not JSON: {cause}")
    where = ".".join(str(part)[:40] for part in fault["loc"][1:3] or fault["loc"])
    what = "there is no such field" if fault["type"] == "extra_forbidden" else fault["msg"]
    return Refusal(422, "BadArgument", f"{where}: {what}")
