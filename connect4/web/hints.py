"""A game's hint: the solver's, which the board counts, or under other rules the board's guess."""

import asyncio
from typing import Any

from fastapi import Request

from connect4.web.errors import Refusal, TooHard
from connect4.web.link import Link
from connect4.web.models import Record
from connect4.web.positions import check_solved, for_search, rules_named
from connect4.web.reports import Reports
from connect4.web.thinker import Thinker

_PROOF_S = 3.0  # then a guess will do, unless the proof was asked for
_GUESS_NODES = 20_000
_REMEMBERED = 100


class Hints:
    def __init__(self, link: Link, reports: Reports, thinker: Thinker) -> None:
        self._link = link
        self._reports = reports
        self._thinker = thinker
        # Each game's last hint, after how the game stood once that was counted.
        self._counted: dict[str, tuple[tuple, dict]] = {}
        self._counting = asyncio.Lock()

    async def give(self, request: Request, id: str, prove: bool) -> dict[str, Any]:
        game = Record.of(await self._reports.game(id))
        if game.is_game_over:
            raise Refusal(409, "GameOver", "the game is over")
        if game.active_player in (0, game.computer):
            raise Refusal(409, "OutOfTurn", "it is not a person's turn")
        if prove:
            check_solved(game.rules)
        if not rules_named(game.rules).is_solved():
            return await self._guess(id)
        position, ask = for_search(game.moves, game.cols, game.rows), self._thinker.ask
        try:
            hint = await ask(request, "hint", position, patience_s=None if prove else _PROOF_S)
        except TooHard:
            if prove:
                raise
            hint = await ask(request, "hint", position, max_nodes=_GUESS_NODES)
        await self._count_once(game, hint)
        return hint

    async def _guess(self, id: str) -> dict[str, Any]:
        async with self._counting:
            game = Record.of(await self._reports.game(id))
            if not (hint := self._last_hint(game)):
                hint = {**await self._link.call("hint", id), "plies": None}
                self._remember(game, hint)
            return hint

    async def _count_once(self, asked_about: Record, hint: dict) -> None:
        async with self._counting:
            game = Record.of(await self._reports.game(asked_about.id))
            if game.moves == asked_about.moves and not (game.is_game_over or self._last_hint(game)):
                await self._reports.change_game("note_hint", game.id)
                self._remember(game, hint)

    def _last_hint(self, game: Record) -> dict | None:
        """To ask again before the next move, as for a guess's proof, is the same hint."""
        standing, hint = self._counted.get(game.id, (None, None))
        return hint if standing == (game.rules, game.moves, game.undos, game.hints) else None

    def _remember(self, before: Record, hint: dict) -> None:
        self._counted.pop(before.id, None)
        standing = before.rules, before.moves, before.undos, before.hints + 1
        self._counted[before.id] = standing, hint
        if len(self._counted) > _REMEMBERED:
            del self._counted[next(iter(self._counted))]
