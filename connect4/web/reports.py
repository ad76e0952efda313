"""What the firmware last said, so that readers cost the serial line nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from connect4.web.errors import Refusal
from connect4.web.link import Link
from host_sim.runtime import load_pure

_MAX_ID: int = load_pure("firmware.game.games").MAX_ID
_HISTORY_LENGTH: int = load_pure("firmware.game.record").HISTORY_LENGTH
_MAX_KEPT = 500

Question = tuple[Any, ...]  # a method and its params


class Reports:
    """An answer is kept until the firmware tells of a change, and dropped when the board goes."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._answers: dict[Question, asyncio.Future[Any]] = {}

    async def ask(self, *question: Any) -> Any:
        """Those who ask at the same time share one call."""
        self._link.require_board()
        answer = self._answers.get(question)
        if answer is None:
            if len(self._answers) >= _MAX_KEPT:
                self.forget()
            answer = self._answers[question] = asyncio.ensure_future(self._link.call(*question))
            answer.add_done_callback(lambda done: self._drop_failed(question, done))
        return await asyncio.shield(answer)

    async def game(self, id: str) -> dict:
        if len(id) > _MAX_ID:
            raise Refusal(404, "UnknownGame", "there is no game with that id")
        return await self.ask("get_state", id)

    async def find_game(self, id: str) -> dict | None:
        try:
            return await self.game(id)
        except Refusal as refusal:
            if refusal.status != 404:
                raise
            return None

    async def change_game(self, method: str, id: str, *params: object) -> dict:
        """Make a call that changes a game, and return the game."""
        question = ("get_state", id)
        before = self._answers.get(question)
        await self._link.call(method, id, *params)
        if self._answers.get(question) is before:  # its notification was lost
            self._answers.pop(question, None)
        return await self.game(id)

    def note_game(self, id: str, number: int | None, state: dict | None) -> None:
        """`number` is that of a game which this change has added to the history."""
        self.forget("list_games")
        self._answers.pop(("get_state", id), None)
        if number:
            self.forget("get_totals")
            self._forget_history(number)
        if state:
            self._answers["get_state", id] = answer = asyncio.get_running_loop().create_future()
            answer.set_result(state)

    def forget(self, method: str | None = None) -> None:
        for question in [known for known in self._answers if method in (None, known[0])]:
            del self._answers[question]

    def _forget_history(self, newest: int) -> None:
        """A game that ends pushes the oldest one out."""
        for question, answer in list(self._answers.items()):
            if question[0] in ("get_state", "get_past_game") and _succeeded(answer):
                if (answer.result()["number"] or newest) <= newest - _HISTORY_LENGTH:
                    del self._answers[question]

    def _drop_failed(self, question: Question, answer: asyncio.Future[Any]) -> None:
        if not _succeeded(answer) and self._answers.get(question) is answer:
            del self._answers[question]


async def past_games(ask: Callable[..., Awaitable[Any]]) -> list[dict]:
    """The states of the whole history, oldest first. `ask` makes a call to the board."""
    numbers, page, pages = set(), 0, 1
    while page < pages:
        listing = await ask("list_games", page, "past")
        numbers |= {game["number"] for game in listing["games"]}
        page, pages = page + 1, listing["pages"]
    return [await ask("get_past_game", number) for number in sorted(numbers)]


def _succeeded(answer: asyncio.Future[Any]) -> bool:
    return answer.done() and not answer.cancelled() and not answer.exception()
