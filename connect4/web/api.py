"""The REST routes. Each is a call or two to the firmware."""

from typing import Annotated, Any, Literal

from fastapi import Body, FastAPI, Header, Path, Query, Response
from pydantic import StrictBool, StrictInt, StringConstraints

from connect4.web.games import Games
from connect4.web.link import Link
from connect4.web.models import (
    BoardStatus,
    Change,
    Listing,
    NewGame,
    Problem,
    Record,
    Settings,
    Total,
    must_be,
)
from connect4.web.reports import Reports
from connect4.web.seats import DEVICE
from firmware import VERSION

PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Refused, and nothing has changed"},
    502: {"model": Problem, "description": "The firmware failed"},
    503: {"model": Problem, "description": "The board is absent, starting or stopped"},
    504: {"model": Problem, "description": "The search took too long"},
    507: {"model": Problem, "description": "The flash is failing, and nothing has changed"},
}
_Word = Annotated[str, StringConstraints(max_length=40, strict=True)]
_Text = Annotated[str, StringConstraints(max_length=1200, strict=True)]
Since = Annotated[
    int | None,
    Query(alias="unchangedSince", description="Only if `lastUpdate` is still this (0 for null)"),
]
Device = Annotated[
    str | None,
    Header(pattern=DEVICE, description="Its own id, from a client that keeps to its seat"),
]
_Value = Annotated[
    StrictBool | StrictInt | _Text | None,
    must_be("true, false, a whole number or text of up to 1200 characters"),
]


def add_games(app: FastAPI, link: Link, reports: Reports, games: Games) -> None:
    @app.post("/game", status_code=201)
    async def create_game(
        response: Response, new: NewGame | None = None, device: Device = None
    ) -> Record:
        """A game that is ready to play. Player 1 starts."""
        state = await games.start(new or NewGame.model_validate({}), device)
        response.headers["Location"] = f"/game/{state['id']}"
        return Record.of(state, link.unsaved)

    @app.post("/game/{id:path}/rematch")
    async def rematch(id: str, device: Device = None) -> Record:
        """The next game, which the other side starts. All get the same one, until it is over."""
        return Record.of(await games.rematch(id, device), link.unsaved)

    @app.post("/game/{id:path}/undo")
    async def undo(id: str, since: Since = None, device: Device = None) -> Record:
        """Take back the last move, or against the computer, the person's last move."""
        return Record.of(await games.undo(id, since, device), link.unsaved)

    @app.get("/game")
    async def list_games(
        page: Annotated[int, Query(ge=0, le=1_000_000)] = 0,
        which: Literal["all", "active", "past"] = "all",
    ) -> Listing:
        """Ten to a page: the active games, then the past ones, each newest first."""
        listing = await reports.ask("list_games", page, which)
        states = [
            await (
                reports.ask("get_past_game", game["number"])
                if game["number"]
                else reports.game(game["id"])
            )
            for game in listing["games"]
        ]
        return Listing(**{**listing, "games": [Record.of(state) for state in states]})

    # `path`, because an id that was chosen at the console may hold a slash.
    @app.get("/game/{id:path}")
    async def get_game(id: str) -> Record:
        """One game, active or past. The game at the knob has the id `knob`."""
        return Record.of(await reports.game(id))

    @app.patch("/game/{id:path}")
    async def change_game(
        id: str, change: Change, since: Since = None, device: Device = None
    ) -> Record:
        """Play a move, rename players, or both. A computer's reply follows by itself."""
        return Record.of(await games.change(id, change, since, device), link.unsaved)

    @app.delete("/game/{id:path}")
    async def stop_game(id: str, since: Since = None) -> Record:
        """End a game unfinished. It stays in the history."""
        return Record.of(await games.stop(id, since), link.unsaved)


def add_board(app: FastAPI, link: Link, reports: Reports) -> None:
    @app.get("/history/{number}")
    async def get_past_game(number: Annotated[int, Path(ge=1, le=1_000_000_000)]) -> Record:
        """A past game by its `number`, since the knob's games share one id."""
        return Record.of(await reports.ask("get_past_game", number))

    @app.get("/totals")
    async def get_totals() -> list[Total]:
        """How many games ever ended, by rules, mode, level and result."""
        return [Total(**total) for total in await reports.ask("get_totals")]

    @app.get("/status")
    async def get_status() -> BoardStatus:
        """The firmware's version, and whether its flash takes changes."""
        link.require_board()
        return BoardStatus(version=VERSION, unsaved=link.unsaved)

    @app.get("/settings")
    async def get_settings() -> Settings:
        """The board's settings, with the values that each takes."""
        return Settings.of(await reports.ask("get_settings"))

    @app.patch("/settings")
    async def change_settings(
        changes: Annotated[dict[_Word, _Value], Body()],
    ) -> Settings:
        """Change all of the given settings, or none."""
        if isinstance(led_map := changes.get("led_map"), str):
            changes["led_map"] = led_map.replace(",", " ")  # a comma is six bytes on the line
        saved = await link.call("set_settings", changes)
        reports.forget("get_settings")  # saving may have mended the file
        settings = Settings.of(await reports.ask("get_settings"))
        if not saved:
            settings.problems.append("the change is in force, but the flash did not take it")
        return settings
