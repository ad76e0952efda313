"""The REST routes. Each is a call or two to the firmware."""

import secrets
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Path, Query, Response
from pydantic import StrictBool, StrictInt, StringConstraints

from connect4.web.errors import Refusal
from connect4.web.link import Link
from connect4.web.models import Change, Listing, NewGame, Problem, Record, Settings, Total, limits
from connect4.web.moves import move_in
from connect4.web.reports import Reports

_ID_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # none that is easily taken for another
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Refused, and nothing has changed"},
    502: {"model": Problem, "description": "The firmware failed"},
    503: {"model": Problem, "description": "The board is absent, starting or stopped"},
}
_Word = Annotated[str, StringConstraints(max_length=40, strict=True)]


def game_routes(link: Link, reports: Reports) -> APIRouter:
    router = APIRouter(responses=_PROBLEMS)

    @router.post("/game", status_code=201)
    async def create_game(response: Response, new: NewGame | None = None) -> Record:
        """A game that is ready to play. Player 1 is yellow and starts."""
        new = new or NewGame.model_validate({})
        if new.level and (new.cols > limits.PANEL_COLS or new.rows > limits.PANEL_ROWS):
            size = f"{limits.PANEL_COLS} columns by {limits.PANEL_ROWS} rows"
            raise Refusal(422, "BadArgument", f"the computer plays up to {size}")
        id = "".join(secrets.choice(_ID_LETTERS) for _ in range(8))
        names = {"1": "Yellow", "2": "Computer" if new.level else "Red", **new.player_names}
        await link.call("create_game", id, names["1"], "yellow", new.rows, new.cols)
        response.headers["Location"] = f"/game/{id}"
        return Record.of(await reports.change_game("join_game", id, names["2"], "red", new.level))

    @router.get("/game")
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
    @router.get("/game/{id:path}")
    async def get_game(id: str) -> Record:
        """One game, active or past. The game at the knob has the id `knob`."""
        return Record.of(await reports.game(id))

    @router.patch("/game/{id:path}")
    async def change_game(id: str, change: Change) -> Record:
        """Play a move, rename players, or both. A computer's reply follows by itself."""
        state = await reports.game(id)
        game = Record.of(state)
        renamed = dict(change.player_names.items() - game.player_names.items())
        move = move_in(change, game, bool(renamed))
        if move and renamed:
            names = [name for _, name in sorted((game.player_names | renamed).items())]
            state = await reports.change_game("rename_and_drop", id, names, *move)
        elif move:
            state = await reports.change_game("drop_token", id, *move)
        elif not change.player_names:
            raise Refusal(422, "BadArgument", "give a column, a board or playerNames")
        else:  # player 2 first, who alone may be missing
            for seat, name in sorted(renamed.items(), reverse=True):
                state = await reports.change_game("rename_player", id, int(seat), name)
        return Record.of(state)

    @router.delete("/game/{id:path}")
    async def stop_game(id: str) -> Record:
        """End a game unfinished. It stays in the history."""
        await reports.game(id)
        return Record.of(await link.call("stop_game", id))

    return router


def board_routes(link: Link, reports: Reports) -> APIRouter:
    router = APIRouter(responses=_PROBLEMS)

    @router.get("/history/{number}")
    async def get_past_game(number: Annotated[int, Path(ge=1, le=1_000_000_000)]) -> Record:
        """A past game by its `number`, since the knob's games share one id."""
        return Record.of(await reports.ask("get_past_game", number))

    @router.get("/totals")
    async def get_totals() -> list[Total]:
        """How many games ever ended, by mode, level and result."""
        return [Total(**total) for total in await reports.ask("get_totals")]

    @router.get("/settings")
    async def get_settings() -> Settings:
        """The board's settings, with the values that each takes."""
        return Settings.of(await reports.ask("get_settings"))

    @router.patch("/settings")
    async def change_settings(
        changes: Annotated[dict[_Word, StrictBool | StrictInt | _Word | None], Body()],
    ) -> Settings:
        """Change all of the given settings, or none."""
        saved = await link.call("set_settings", changes)
        settings = Settings.of(await reports.ask("get_settings"))
        if not saved:
            settings.problems.append("the change is in force, but the flash did not take it")
        return settings

    return router
