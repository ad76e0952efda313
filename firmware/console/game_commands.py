"""The typed commands on games."""

from firmware.console.typed import Group, number, split
from firmware.game import words
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.game.record import Game


class Commands(Group):
    def board(self, id: str) -> "Iterator[str]":
        game = self._game(id)
        signs = ".YR" if game.colour == "yellow" else ".RY"
        rows = game.state()["board"]
        yield _describe(game)
        for row in rows:
            yield " ".join(signs[cell] for cell in row)
        yield " ".join(str((n + 1) % 10) for n in range(game.cols))

    def moves(self, id: str) -> "Iterator[str]":
        game = self._game(id)
        yield "moves: " + ("," * (game.cols > 9)).join(str(col + 1) for col in game.moves)

    def move(self, rest: str) -> "Iterator[str]":
        digits, id = split(rest)
        game = self._game(id)
        column = number(digits, "the column", 1, game.cols) - 1
        self._service.games.drop_token(game.id, game.turn or 1, column)
        yield "ok: " + words.standing(game)

    def undo(self, id: str) -> "Iterator[str]":
        game = self._game(id)
        self._service.games.undo(game.id)
        yield "ok: " + words.standing(game)

    def games(self, rest: str, which: str = "active") -> "Iterator[str]":
        page = number(rest or "1", "the page", 1, 999)
        found = self._service.games.page(page - 1, which)
        for game in found["games"]:
            yield (f"{game.number}. " if game.number else "") + _describe(game)
        total = found["total"]
        yield f"{total} {which} games" + (f"; page {page} of {found['pages']}" if total else "")

    def history(self, rest: str) -> "Iterator[str]":
        return self.games(rest, "past")

    def stats(self, rest: str) -> "Iterator[str]":
        totals = self._service.games.get_totals()
        for total in totals:
            mode = "computer " + total["level"] if total["level"] else "two players"
            yield f"{mode}, {total['result'].replace('_', ' ')}: {total['games']}"
        yield f"{sum(total['games'] for total in totals)} games in all"

    def replay(self, rest: str) -> "Iterator[str]":
        for game in self._service.games.page(0, "past")["games"]:
            wanted = number(rest, "the game", 1, game.number) if rest else game.number
            board = self._service.board
            yield ""
            board.replay(wanted)
            yield f"ok: replaying game {wanted}"
            return
        raise ValueError("the history is empty")


def _describe(game: "Game") -> str:
    names = " v ".join(to_json(name) for name in game.names)
    helped = (", with hints" if game.hints else "") + (", with undo" if game.undos else "")
    helped += f", played on from move {game.given}" if game.given else ""
    return (
        f"id {to_json(game.id)}: {names}, {game.cols}x{game.rows}, {words.mode(game)}, "
        + f"{len(game.moves)} moves, {words.standing(game)}{helped}"
    )
