"""The REST routes of the set's players."""

from fastapi import FastAPI
from pydantic import Field

from connect4.web import names
from connect4.web.link import Link
from connect4.web.models import Answer, Body, Creature, Name


class Player(Answer):
    creature: str
    name: str | None
    at_knob: bool
    strength: int = Field(description="Of the level `auto` against them, from 0 to 100")
    games: int
    streak: int = Field(description="Wins in a row against the computer")
    cups: list[str] = Field(description="The levels that they have beaten")
    puzzles: int = Field(description="How many they have solved")


class Naming(Body):
    name: Name | None = Field(description="A game under this name is theirs. Null takes it away")


def add_to(app: FastAPI, link: Link) -> None:
    @app.get("/player")
    async def list_players() -> list[Player]:
        """Whoever is at the knob, and each creature that has a name or a result."""
        return await link.call("get_players")

    @app.patch("/player/{creature}")
    async def name_player(creature: Creature, naming: Naming) -> list[Player]:
        """To name a free creature adds a player."""
        if name := naming.name:
            names.check(name, f"the {creature}")
            name = await names.for_board(link, name, but=creature)
        return await link.call("name_player", creature, name)

    @app.delete("/player/{creature}")
    async def remove_player(creature: Creature) -> list[Player]:
        """Forget their name, strength, streak, cups and puzzles. Their games stay."""
        return await link.call("remove_player", creature)
