"""Starts, changes and stops games."""

import asyncio
import secrets
from collections.abc import Callable

from connect4.web import matches, names
from connect4.web.errors import Refusal
from connect4.web.link import Link
from connect4.web.models import KNOB, Change, NewGame, Record, Seat, limits
from connect4.web.moves import move_in
from connect4.web.positions import grid_after, numbers_of
from connect4.web.reports import Reports
from connect4.web.seats import Seats

_MOVES_IN_A_CALL = 180  # the board takes 200 values in a request, and a game may have as many moves


class Games:
    """Each call returns the game's state, and raises Refusal. A program has no `device`."""

    def __init__(self, link: Link, reports: Reports, seats: Seats) -> None:
        self._link = link
        self._reports = reports
        self._seats = seats
        self._rematching = asyncio.Lock()
        # Takes the id of a game that is over, and the state of its rematch.
        self.on_rematch: Callable[[str, dict], None] = lambda id, next: None

    async def start(self, new: NewGame, device: str | None) -> dict:
        new.player_names = await self._for_board(new.player_names)
        state = await self._start(matches.id_from(secrets.token_bytes(matches.ID_LENGTH)), new)
        if device:
            self._seats.sit(state, device, "both")
        return state

    async def change(self, id: str, change: Change, since: int | None, device: str | None) -> dict:
        reports, state = self._reports, await self._unchanged(id, since)
        game = Record.of(state)
        renamed = await self._for_board(
            dict(change.player_names.items() - game.player_names.items())
        )
        move = move_in(change, game, bool(renamed))
        if move and not game.is_game_over:
            self._seats.check(state, device, [str(move.player)])
        is_drop = move and (change.column is not None or 0 <= move.move < game.cols)
        if move and renamed:
            if not is_drop:
                raise Refusal(422, "BadArgument", "new playerNames go alone, or with a drop")
            # Null leaves a name as it is, whoever has changed it meanwhile.
            both = [renamed.get("1"), renamed.get("2")]
            return await reports.change_game("rename_and_drop", id, both, *move)
        if move:
            return await reports.change_game("drop_token" if is_drop else "play_move", id, *move)
        if not change.player_names:
            raise Refusal(422, "BadArgument", "give a column, a move, a board or playerNames")
        for seat, name in sorted(renamed.items(), reverse=True):  # player 2 alone may be missing
            state = await reports.change_game("rename_player", id, int(seat), name)
        return state

    async def stop(self, id: str, since: int | None) -> dict:
        state = await self._unchanged(id, since)
        if since is not None:  # a move may still be on its way here
            return await self._link.call("stop_game", id, _to_compare(state))
        return await self._link.call("stop_game", id)

    async def undo(self, id: str, since: int | None, device: str | None = None) -> dict:
        state = await self._unchanged(id, since)
        self._seats.check(state, device)
        return await self._link.call("undo", id, _to_compare(state))

    async def rematch(self, id: str, device: str | None) -> dict:
        """The unfinished rematch of a game, which is started if there is none."""
        if id == KNOB:
            raise Refusal(422, "BadArgument", "the knob's games are started at the knob")
        async with self._rematching:
            if not Record.of(await self._reports.game(id)).is_game_over:
                raise Refusal(409, "NotOver", "the game is not over")
            state = await self.latest_rematch(id)
            last = Record.of(state)
            if last.is_game_over:
                before = state
                state = await self._start(matches.rematch_id(before), self._next_after(last))
                self._seats.carry(before, state)
                if device and not self._seats.holders(state):
                    self._seats.sit(state, device, "both")
        for earlier in {id, last.id} - {state["id"]}:
            self.on_rematch(earlier, state)
        return state

    async def latest_rematch(self, id: str) -> dict:
        """The last in the row of rematches that begins with this game. That may be the game."""
        state, find = await self._reports.game(id), self._reports.find_game
        while state["number"] and (later := await find(matches.rematch_id(state))):
            state = later
        return state

    def _next_after(self, last: Record) -> NewGame:
        """Each keeps their colour, and the other side starts."""
        swap = len(last.player_names) == 2
        seats: tuple[Seat, Seat] = ("2", "1") if swap else ("1", "2")
        return NewGame.model_construct(
            player_names={str(seats.index(old) + 1): n for old, n in last.player_names.items()},
            first_colour=last.player_colours[seats[0]],
            rows=last.rows,
            cols=last.cols,
            rules=last.rules,
            level=limits.AUTO if last.level == limits.HOST else last.level,
            computer=3 - last.computer if swap and last.computer else last.computer,
        )

    async def _start(self, id: str, new: NewGame) -> dict:
        if new.level and (new.cols > limits.PANEL_COLS or new.rows > limits.PANEL_ROWS):
            size = f"{limits.PANEL_COLS} columns by {limits.PANEL_ROWS} rows"
            raise Refusal(422, "BadArgument", f"the computer plays up to {size}")
        if bool(new.level) != bool(new.computer) and "computer" in new.model_fields_set:
            raise Refusal(422, "BadArgument", "computer is 1 or 2 with a level, and else 0")
        computer = {str(new.computer): "Computer"} if new.level else {}
        first, second = ("yellow", "red") if new.first_colour == "yellow" else ("red", "yellow")
        seated = {"1": first.title(), "2": second.title(), **computer, **new.player_names}
        moves = numbers_of(grid_after(new.moves, new.rows, new.cols, new.rules))
        if len(moves) > _MOVES_IN_A_CALL:
            raise Refusal(413, "TooLarge", f"a game starts from {_MOVES_IN_A_CALL} moves at most")
        wishes = new.rows, new.cols, new.level, new.computer or 2, moves, first, new.rules
        return await self._link.call("start_game", id, [seated["1"], seated["2"]], *wishes)

    async def _for_board(self, given: dict[Seat, str]) -> dict[Seat, str]:
        for seat, name in given.items():
            names.check(name, f"player {seat}")
        return {seat: await names.for_board(self._link, name) for seat, name in given.items()}

    async def _unchanged(self, id: str, since: int | None) -> dict:
        state = await self._reports.game(id)
        if since is not None and since != (state["time"] or 0):
            raise Refusal(409, "GameChanged", "the game has changed since then")
        return state


def _to_compare(state: dict) -> list[int] | None:
    """The moves that the board is to find unchanged, if they fit a call."""
    return state["moves"] if len(state["moves"]) <= _MOVES_IN_A_CALL else None
