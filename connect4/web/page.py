"""The page's files, and the little that it needs besides the REST API."""

import io
import mimetypes
from collections.abc import Sequence
from pathlib import Path
from string import digits
from typing import Annotated, Any

import segno
from fastapi import FastAPI, Query, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from connect4.notation.files import MAX_BYTES
from connect4.web import models
from connect4.web.positions import RULES
from host_sim.runtime import load_pure

_STATIC = Path(__file__).parent / "static"
_VIEWS = (
    "/",
    "/board",
    "/play/{id:path}",
    "/replay/{number}",
    "/analyse",
    "/files",
    "/players",
    "/results",
    "/puzzles",
    "/puzzles/{number}",
)


def add_to(app: FastAPI, token: str | None, addresses: Sequence[str]) -> None:
    """`addresses` are those at which other devices reach this server."""
    limits = models.limits

    async def view() -> Response:
        return FileResponse(_STATIC / "index.html")

    async def facts() -> dict[str, object]:
        """What the page needs for its form, and for an address that another device can open."""
        return {
            "levels": models.LEVELS,
            "classicLevels": limits.CLASSIC_ONLY,
            "rules": {name: _about(rules) for name, rules in RULES.items()},
            "creatures": _creatures(),
            "sizes": [limits.MIN_SIZE, limits.MAX_SIZE],
            "panel": {"cols": limits.PANEL_COLS, "rows": limits.PANEL_ROWS},
            "maxFile": MAX_BYTES,
            "maxName": models.MAX_NAME,
            "puzzles": models.PUZZLES,
            "token": token,
            "addresses": addresses,
        }

    def qr_code(text: Annotated[str, Query(max_length=700, pattern="^[!-~]+$")]) -> Response:
        picture = io.BytesIO()
        segno.make_qr(text).save(picture, "svg", light="white", omitsize=True)
        return Response(picture.getvalue(), media_type="image/svg+xml")

    routes = {"/static/facts.json": facts, "/static/qr.svg": qr_code, **dict.fromkeys(_VIEWS, view)}
    for path, answer in routes.items():
        app.add_api_route(path, answer, include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.mount("/static", StaticFiles(directory=_STATIC))


def _about(rules: Any) -> dict[str, object]:
    """`prefixes` are the letters with which the words of its moves begin."""
    prefixes = {rules.word(move).rstrip(digits) for move in range(256)} - {""}
    return {"title": rules.TITLE, "isSolved": rules.is_solved(), "prefixes": sorted(prefixes)}


def _creatures() -> dict[str, str]:
    """The panel's own pictures, as sprites.js takes them."""
    icons = load_pure("firmware.display.icons").CREATURES
    return {
        creature: " ".join(line[at:].split()[0] for line in sheet.decode().lower().splitlines())
        for creature, (sheet, at) in zip(models.limits.CREATURES, icons, strict=True)
    }
