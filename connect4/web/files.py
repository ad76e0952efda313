"""The REST route that reads a file of games."""

import json
import tempfile
from collections.abc import AsyncIterator, Iterator
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request
from fastapi.responses import StreamingResponse
from starlette.requests import ClientDisconnect

from connect4.notation.files import MAX_BYTES, read_games
from connect4.notation.games import BadGame, Game
from connect4.notation.move_strings import Setup
from connect4.web.errors import Refusal
from connect4.web.guard import UPLOAD
from connect4.web.models import JSON_LINES, NDJSON, Size, limits

_TOO_LARGE = f"the file has more than {MAX_BYTES // 1_000_000} MB; split it"
_ANY_FILE = {"requestBody": {"content": {"text/plain": {"schema": {"type": "string"}}}}}


async def _uploaded(request: Request) -> AsyncIterator[Any]:
    """The body, on the disk so that memory stays flat."""
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        raise Refusal(413, "TooLarge", _TOO_LARGE)
    with tempfile.TemporaryFile() as file:
        try:
            async for part in request.stream():
                file.write(part)
                if file.tell() > MAX_BYTES:
                    raise Refusal(413, "TooLarge", _TOO_LARGE)
        except ClientDisconnect:
            raise Refusal(499, "ClientLeft", "the file did not arrive whole") from None
        file.seek(0)
        yield file


def add_to(app: FastAPI) -> None:
    @app.post(
        UPLOAD, response_class=StreamingResponse, responses=JSON_LINES, openapi_extra=_ANY_FILE
    )
    async def read_file(
        file: Annotated[Any, Depends(_uploaded)],
        rows: Size = limits.PANEL_ROWS,
        cols: Size = limits.PANEL_COLS,
        boards: Annotated[bool, Query(description="A drawn board counts as a game")] = False,
        zero_based: Annotated[bool, Query(alias="zeroBased")] = False,
    ) -> StreamingResponse:
        """The body is a file as `--file` takes it. Nothing is stored.

        Each game gets a line of JSON: its `place` in the file, and then either a `problem`, or its
        `date`, `playerNames`, `firstColour`, `rules`, `rows`, `cols`, `moveString`, `moveCount`
        and `winner`, which is 0 for a draw and null without a result.
        """
        games = read_games(file, Setup(cols, rows, zero_based), boards)
        return StreamingResponse(_lines(games), media_type=NDJSON)


def _lines(games: Iterator[Game | BadGame]) -> Iterator[str]:
    for game in games:
        yield json.dumps(_describe(game)) + "\n"


def _describe(game: Game | BadGame) -> dict[str, object]:
    if isinstance(game, BadGame):
        return {"place": game.place, "problem": str(game)}
    return {
        "place": game.place,
        "date": game.date or None,
        "playerNames": {player: game.name_of(player) for player in (1, 2)},
        "firstColour": game.colour,
        "rules": game.rules.NAME,
        "rows": game.rows,
        "cols": game.cols,
        "moveString": game.move_string,
        "moveCount": len(game.moves),
        "winner": game.winner,
    }
