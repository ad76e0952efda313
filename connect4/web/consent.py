"""Between two devices, one asks for an undo and the other allows it."""

from collections.abc import Collection
from typing import NamedTuple

from connect4.web.client import Client
from connect4.web.errors import Refusal
from connect4.web.games import Games
from connect4.web.reports import Reports

ACTIONS = ("ask", "allow", "refuse")


class _Wish(NamedTuple):
    asker: Client
    since: int  # the game's last change


class Consent:
    """A wish lapses when its game changes, or when its asker leaves or changes seats."""

    def __init__(self, clients: Collection[Client], reports: Reports, games: Games) -> None:
        self._clients = clients
        self._reports = reports
        self._games = games
        self._wishes: dict[str, _Wish] = {}

    def moved(self, client: Client) -> None:
        """It has another seat now."""
        id = client.game or ""
        if wish := self._wishes.get(id):
            if wish.asker is client:
                self.lapse(id)
            else:
                self._tell(client, wish)

    def leave(self, client: Client) -> None:
        wish = self._wishes.get(client.game or "")
        if wish and wish.asker is client:
            self.lapse(client.game or "")

    async def obey(self, client: Client, action: str) -> None:
        id = client.game
        if id is None or client.seat == "none":
            raise Refusal(409, "NoSeat", "only a player can ask for an undo, or answer")
        wish = self._wishes.get(id)
        if action == "ask":
            await self._ask(client, id)
        elif wish and (client is wish.asker or _may_answer(client, wish)):
            self._drop(id)
            if client is wish.asker:
                return
            if action == "allow":
                await self._grant(id, wish)
            else:
                wish.asker.tell("undo", state="refused")

    def lapse(self, id: str) -> None:
        if wish := self._wishes.get(id):
            self._drop(id)
            wish.asker.tell("undo", state=None, lapsed=True)

    async def _grant(self, id: str, wish: _Wish) -> None:
        try:
            await self._games.undo(id, wish.since)
        except Refusal:
            wish.asker.tell("undo", state=None, lapsed=True)
            raise

    def _drop(self, id: str) -> None:
        if self._wishes.pop(id, None):
            for client in self._players(id):
                client.tell("undo", state=None)

    async def _ask(self, asker: Client, id: str) -> None:
        wish = _Wish(asker, (await self._reports.game(id))["time"] or 0)
        has_company = any(_may_answer(one, wish) for one in self._players(id))
        is_alone = asker.device or not asker.seats.get("given")
        if asker.seat == "both" and is_alone and not has_company:
            await self._games.undo(id, wish.since)
        else:
            self._wishes[id] = wish
            for client in self._players(id):
                self._tell(client, wish)

    def _players(self, id: str) -> list[Client]:
        return [one for one in self._clients if one.game == id and one.seat != "none"]

    def _tell(self, client: Client, wish: _Wish) -> None:
        state = "asked" if _may_answer(client, wish) else None
        client.tell("undo", state="waiting" if client is wish.asker else state)


def _may_answer(client: Client, wish: _Wish) -> bool:
    same_side = client.seat == wish.asker.seat and (client.device or client.seat != "both")
    return client is not wish.asker and client.seat != "none" and not same_side
