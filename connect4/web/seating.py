"""Takes the live clients' wishes for a seat, and tells each where it sits."""

from collections.abc import Collection

from connect4.web.client import Client
from connect4.web.consent import Consent
from connect4.web.errors import Refusal
from connect4.web.models import KNOB
from connect4.web.reports import Reports
from connect4.web.seats import WAYS, Seats


class Seating:
    def __init__(
        self, clients: Collection[Client], reports: Reports, seats: Seats, consent: Consent
    ) -> None:
        self._clients = clients
        self._reports = reports
        self._seats = seats
        self._consent = consent
        seats.on_change = self.show

    async def obey(self, client: Client, seat: str, way: object) -> None:
        """A program's seat is what it says, while it is connected."""
        if way not in WAYS:
            raise Refusal(422, "BadArgument", f"by is one of {', '.join(WAYS)}")
        id = client.game or ""
        if client.device:
            return self._seats.sit(await self._reports.game(id), client.device, seat, str(way))
        self._move(client, seat)
        if game := await self._reports.find_game(id):
            self.show(game)

    def show(self, game: dict) -> None:
        """To each of the game's clients for which anything has changed."""
        present = [client for client in self._clients if client.game == game["id"]]
        programs = {client.seat for client in present if not client.device} & {"1", "2"}
        given = sorted(programs.union(self._seats.holders(game)))
        for client in present:
            if client.device:
                self._move(client, self._seats.seat_of(game, client.device))
            news = {"given": given, "seat": client.seat}
            if news != client.seats and "seats" in client.topics:
                client.tell("seats", **news)
            client.seats = news

    def end_at_knob(self) -> None:
        self._seats.free_at_knob({client.device for client in self._clients if client.game == KNOB})

    def _move(self, client: Client, seat: str) -> None:
        if seat != client.seat:
            client.seat = seat
            self._consent.moved(client)
