"""A match's games on a board, which may lose its cable or its power at any moment.

So nothing is taken to have arrived: each step reads the board's game, and sends what that lacks.
"""

import asyncio
import contextlib
import sys
from collections.abc import Callable, Coroutine, Sequence
from threading import Event
from typing import Any

from connect4.arena.entrants import Entrant, Person
from connect4.arena.guests import Failed
from connect4.arena.matches import Forfeit, Game
from connect4.engine import cores
from connect4.notation.position import Position
from connect4.web.errors import BoardAway, Refusal
from connect4.web.link import Link
from connect4.web.wire import Wire
from firmware.game.games import MAX_NAME
from firmware.game.record import HOST, KNOB, PLAYING

_MOVE_S = 0.9  # for which a shown move stays
_RESULT_S = 3.0  # and the end of a game besides
_LOOK_EVERY_S = 0.2
_LOOKS_UNTOLD = 10  # after which the game is read even without news, since a line may get lost
_OVERTAKEN = (404, 409)  # refusals that only say that the board's game is not as it was


class BoardStage:
    def __init__(self, wire: Wire, shows: bool) -> None:
        """Unless it `shows`, games without the person are played unseen."""
        self.has_left = False
        self._link, self._shows = Link(wire), shows
        self._link.listener = self._hear
        self._away = self._link.away  # as last said
        self._news = Event()
        self._opening: tuple[Any, ...] = ()  # the params of `host_game`, during the person's game
        self._was_at_knob = False  # the last game

    def run(self, games: Callable[[], object]) -> None:
        try:
            asyncio.run(self._run(games))
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None

    def follow(self, sides: Sequence[Entrant], game: Game, stop: Event) -> None:
        if game.end is game.start:
            self._begin(sides, game, stop)
        elif self._opening:
            self._catch_up(game.end, stop)
        if self._shows and not self._opening:
            names = [side.name[-MAX_NAME:] for side in _in_order(sides, game)]
            self._call(stop, "show_game", names, game.end.moves, game.end.rows, game.end.cols)
            _pause(_MOVE_S, stop)

    def ask(self, position: Position, stop: Event) -> int:
        while True:
            state = self._catch_up(position, stop)
            if len(state["moves"]) > len(position.moves):
                return state["moves"][len(position.moves)]
            if state["status"] != PLAYING:
                raise Forfeit
            self._wait_for_news(stop)

    def finish(self, sides: Sequence[Entrant], game: Game, stop: Event) -> None:
        if self._opening and not game.end.over:
            self._await(self._abandon(), stop)
        self._was_at_knob, self._opening = bool(self._opening), ()
        if self._was_at_knob or self._shows:
            _say(_result(sides, game))
        if self._shows and not self._was_at_knob:
            _pause(_RESULT_S, stop)

    async def _run(self, games: Callable[[], object]) -> None:
        self._loop = asyncio.get_running_loop()
        linking = asyncio.create_task(self._link.run())
        try:
            await asyncio.to_thread(games)
        finally:
            self.has_left = True
            if self._opening:
                await self._abandon()
            linking.cancel()

    def _hear(self, kind: str, value: Any) -> None:
        if kind != "log":
            self._news.set()
        if kind == "status" and self._link.away != self._away:
            self._away = self._link.away
            _say(f"Waiting: {self._away}" if self._away else f"Playing on {self._link.wire.name}.")

    def _begin(self, sides: Sequence[Entrant], game: Game, stop: Event) -> None:
        if self._was_at_knob:
            _say("Press the knob for the next game.")
            while not _is_free(self._call(stop, "get_screen")):
                _pause(_LOOK_EVERY_S, stop)
        first, second = seated = _in_order(sides, game)
        is_person = [isinstance(side, Person) for side in seated]
        if any(is_person):
            names = [side.name[-MAX_NAME:] for side in seated]
            names[is_person.index(True)] = "Yellow"
            start = game.start
            self._opening = names, 1 + is_person.index(False), start.moves, start.rows, start.cols
            self._call(stop, "host_game", *self._opening)
        if self._opening or self._shows:
            _say(f"Game {game.number + 1}: {first.name} against {second.name}.")

    def _catch_up(self, position: Position, stop: Event) -> dict[str, Any]:
        """The board's game, once it has these moves or has been stopped."""
        known = position.moves
        while True:
            self._news.clear()
            state = self._own_game(stop)
            moves = state["moves"] if state else []
            if not state or moves[: len(known)] != known[: len(moves)]:  # as on another board
                self._call(stop, "host_game", *self._opening)
            elif len(moves) >= len(known) or state["status"] != PLAYING:
                return state
            else:
                move = state["turn"], known[len(moves)], len(moves) + 1
                self._call(stop, "drop_token", KNOB, *move)

    def _own_game(self, stop: Event) -> dict[str, Any] | None:
        """The id may stand for a new game that the knob offers, or that has replaced this one."""
        while True:
            state = self._call(stop, "get_state", KNOB)
            if state and state["level"] == HOST:
                return state
            listed = self._call(stop, "list_games")["games"]
            latest = next((game for game in listed if game["level"] == HOST), None)
            if not latest:
                return None
            if latest["number"]:
                return self._call(stop, "get_past_game", latest["number"])
            self._wait_for_news(stop)

    async def _abandon(self) -> None:
        """Or the game would wait on the board for a move that never comes."""
        with contextlib.suppress(Refusal):
            if (await self._link.call("get_state", KNOB))["level"] == HOST:
                await self._link.call("stop_game", KNOB)

    def _call(self, stop: Event, method: str, *params: object) -> Any:
        """Waits for a board that is away."""
        while True:
            try:
                return self._await(self._link.call(method, *params), stop)
            except BoardAway:
                _pause(_LOOK_EVERY_S, stop)
            except Refusal as refusal:
                if refusal.status in _OVERTAKEN:
                    return None
                raise Failed(f"the board refused {method}: {refusal}.", 1) from None

    def _await(self, call: Coroutine[Any, Any, Any], stop: Event) -> Any:
        future = asyncio.run_coroutine_threadsafe(call, self._loop)
        return cores.result(future, lambda: _pause(0, stop))

    def _wait_for_news(self, stop: Event) -> None:
        for _ in range(_LOOKS_UNTOLD):
            _pause(0, stop)
            if self._news.wait(_LOOK_EVERY_S):
                break
        self._news.clear()


def _in_order(sides: Sequence[Entrant], game: Game) -> list[Entrant]:
    """Player 1 comes first."""
    return [sides[game.side_at(0)], sides[game.side_at(1)]]


def _is_free(shown: dict[str, Any]) -> bool:
    """Whether the person has left the last game's result, for the menu or to play again."""
    if shown["screen"] == "play":
        return shown["game"]["level"] != HOST and not shown["game"]["move_count"]
    return shown["screen"] == "menu"


def _result(sides: Sequence[Entrant], game: Game) -> str:
    if game.both_forfeited:
        return "Both have forfeited."
    if game.loser is None:
        return "It is a draw."
    return f"{sides[1 - game.loser].name} wins{'' if game.end.over else ' by forfeit'}."


def _pause(seconds: float, stop: Event) -> None:
    if stop.wait(seconds):
        raise cores.Stopped


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
