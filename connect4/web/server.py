"""Puts the routes, the live connection and the page behind the guards."""

import asyncio
import contextlib
import mimetypes
import socket
from collections.abc import AsyncIterator, Collection
from http import HTTPStatus
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware import Middleware
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from connect4.web import api, font, guard, models
from connect4.web.errors import Refusal
from connect4.web.link import Link
from connect4.web.live import Hub
from connect4.web.reports import Reports

_STATIC = Path(__file__).parent / "static"
_PAGES = ("/", "/board", "/play/{id:path}", "/replay/{number}")


def listen(host: str, port: int) -> socket.socket:
    listener = socket.create_server((host, port), backlog=512)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def create(link: Link, token: str | None = None, origins: Collection[str] = ()) -> uvicorn.Server:
    """A server for sockets that the caller opens. One with a token answers on the network."""
    config = uvicorn.Config(
        _application(link, token, origins),
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws_max_size=guard.MAX_BODY,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _application(link: Link, token: str | None, origins: Collection[str]) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(link.run())
        yield
        task.cancel()
        await asyncio.wait([task])

    cors = Middleware(
        CORSMiddleware,
        allow_origins=list(origins),
        allow_methods=["GET", "POST", "PATCH", "DELETE"],
        allow_headers=["Authorization"],
        expose_headers=["Location"],
    )
    app = FastAPI(
        title="Connect Four",
        version="1",
        lifespan=lifespan,
        docs_url=None,  # these two pages load scripts from elsewhere
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        # A browser's preflight carries no token, so CORS comes before that check.
        middleware=[
            Middleware(guard.Gate, origins, lan=bool(token)),
            cors,
            *([Middleware(guard.TokenCheck, token)] if token else []),
            Middleware(guard.BodyLimit),
        ],
    )
    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    reports = Reports(link)
    app.include_router(api.game_routes(link, reports))
    app.include_router(api.board_routes(link, reports))
    app.add_api_websocket_route("/live", Hub(link, reports).serve)
    _add_page(app, token)
    return app


def _add_page(app: FastAPI, token: str | None) -> None:
    limits, typeface = models.limits, font.build()

    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    async def pixel_font() -> Response:
        return Response(typeface, media_type="font/ttf")

    async def facts() -> dict[str, object]:
        """What the page needs for its form, and for an address that another device can open."""
        return {
            "levels": models.LEVELS,
            "sizes": [limits.MIN_SIZE, limits.MAX_SIZE],
            "panel": {"cols": limits.PANEL_COLS, "rows": limits.PANEL_ROWS},
            "maxName": models.MAX_NAME,
            "token": token,
        }

    for path in _PAGES:
        app.add_api_route(path, page, include_in_schema=False)
    app.add_api_route("/static/pixel.ttf", pixel_font, include_in_schema=False)
    app.add_api_route("/static/facts.json", facts, include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.mount("/static", StaticFiles(directory=_STATIC))


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return error.response({"Retry-After": "1"} if error.status == 503 else None)
    if isinstance(error, RequestValidationError):
        return _invalid(error.errors()[0]).response()
    assert isinstance(error, HTTPException)
    if error.status_code == 400:  # FastAPI's word for a body that the JSON reader gave up on
        return Refusal(400, "BadJson", "the body is not JSON in UTF-8").response()
    name = HTTPStatus(error.status_code).phrase.replace(" ", "")
    return Refusal(error.status_code, name, error.detail).response(dict(error.headers or {}))


def _invalid(fault: dict) -> Refusal:
    if fault["type"] == "json_invalid":
        cause = f"{fault['ctx']['error'].removesuffix(' at')} at character {fault['loc'][1]}"
        return Refusal(400, "BadJson", f"the body is not JSON: {cause}")
    where = ".".join(str(part)[:40] for part in fault["loc"][1:3] or fault["loc"])
    what = "there is no such field" if fault["type"] == "extra_forbidden" else fault["msg"]
    return Refusal(422, "BadArgument", f"{where}: {what}")
