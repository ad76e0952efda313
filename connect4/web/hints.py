"""Works out a game's hint here, and has the board count it."""

import asyncio
from typing import Any

from fastapi import Request

from connect4.web.errors import Refusal, TooHard
from connect4.web.models import Record
from connect4.web.positions import for_search
from connect4.web.reports import Reports
from connect4.web.thinker import Thinker

_PROOF_S = 3.0  # then a guess will do, unless the proof was asked for
_GUESS_NODES = 20_000
_REMEMBERED = 100


class Hints:
    def __init__(self, reports: Reports, thinker: Thinker) -> None:
        self._reports = reports
        self._thinker = thinker
        self._counted: dict[str, tuple] = {}  # how each game stood once its last hint was counted
        self._counting = asyncio.Lock()

    async def give(self, request: Request, id: str, prove: bool) -> dict[str, Any]:
        game = Record.of(await self._reports.game(id))
        if game.is_game_over:
            raise Refusal(409, "GameOver", "the game is over")
        if game.active_player in (0, game.computer):
            raise Refusal(409, "OutOfTurn", "it is not a person's turn")
        position, ask = for_search(game.moves, game.cols, game.rows), self._thinker.ask
        try:
            hint = await ask(request, "hint", position, patience_s=None if prove else _PROOF_S)
        except TooHard:
            if prove:
                raise
            hint = await ask(request, "hint", position, max_nodes=_GUESS_NODES)
        await self._count_once(game)
        return hint

    async def _count_once(self, asked_about: Record) -> None:
        """To ask again before the next move, as for a guess's proof, is the same hint."""
        id = asked_about.id
        async with self._counting:
            game = Record.of(await self._reports.game(id))
            if game.moves != asked_about.moves or game.is_game_over:
                return
            if self._counted.get(id) == (game.moves, game.undos, game.hints):
                return
            await self._reports.change_game("note_hint", id)
            self._counted.pop(id, None)
            self._counted[id] = game.moves, game.undos, game.hints + 1
            if len(self._counted) > _REMEMBERED:
                del self._counted[next(iter(self._counted))]
