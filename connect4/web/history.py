"""The REST routes of the whole history: as a file, and summed up for each player."""

import contextlib
import json
import time
from collections.abc import AsyncIterator

from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse

from connect4.analysis import Position
from connect4.analysis.summary import Summary
from connect4.notation.files import write_games
from connect4.notation.games import Game
from connect4.web.errors import Refusal, TooHard
from connect4.web.models import JSON_LINES, NDJSON
from connect4.web.reports import Reports, past_games
from connect4.web.thinker import Thinker

_NEWS_S = 0.5
_TEXT: dict[int | str, dict] = {200: {"content": {"text/plain": {}, "text/csv": {}}}}


def add_to(app: FastAPI, reports: Reports, thinker: Thinker) -> None:
    reviews: dict[tuple, dict] = {}  # of the history's games, so that only new ones are searched

    @app.get("/export", response_class=Response, responses=_TEXT)
    async def export(csv: bool = False) -> Response:
        """The history, oldest first, as `connect4 export` writes it: tagged games, or CSV."""
        text = b"".join(write_games(await past_games(reports.ask), csv))
        name, kind = ("connect4.csv", "text/csv") if csv else ("connect4.pgn", "text/plain")
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(text, headers=headers, media_type=kind)

    @app.get("/summary", response_class=StreamingResponse, responses=JSON_LINES)
    async def summarise(request: Request) -> StreamingResponse:
        """A line of JSON for the summary so far. The last is the whole one, or a refusal.

        It has `reviewed` of the history's `games`, and `players` as in `connect4 review --summary`.
        Each one's `shares` have the `place`, `date` and `kept` of their games, oldest first.
        """
        games = [Game.of_state(state) for state in await past_games(reports.ask)]
        for gone in reviews.keys() - set(map(_key, games)):
            del reviews[gone]
        return StreamingResponse(lines(request, games), media_type=NDJSON)

    async def lines(request: Request, games: list[Game]) -> AsyncIterator[str]:
        summary, told_s = Summary(with_shares=True), 0.0

        def line(count: int) -> str:
            so_far = {"reviewed": count, "games": len(games), "players": summary.players()}
            return json.dumps(so_far) + "\n"

        try:
            for count, game in enumerate(games):
                if time.monotonic() > told_s + _NEWS_S:
                    told_s = time.monotonic()
                    yield line(count)
                summary.add(game, await review(request, game))
            yield line(len(games))
        except Refusal as refusal:
            yield refusal.as_json() + "\n"

    async def review(request: Request, game: Game) -> dict | None:
        """None for rules or a size that the solver does not know, or a game beyond it."""
        if _key(game) not in reviews:
            with contextlib.suppress(ValueError, TooHard):
                reviews[_key(game)] = await thinker.ask(request, "review", Position.of(game))
        return reviews.get(_key(game))


def _key(game: Game) -> tuple:
    return game.rules.NAME, game.cols, game.rows, game.moves
