"""The typed commands that concern games."""

from firmware.console.arguments import number_in, split
from firmware.game import errors, words
from firmware.game.record import KNOB
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from firmware.game.record import Game
    from firmware.service.service import Service

    Job = tuple[str, dict]  # the name and params of a long call


class GameCommands:
    """Each public method is the command of its name, and takes the rest of its line."""

    def __init__(self, service: "Service") -> None:
        self._service = service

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
        between = "," if game.cols > 9 else ""
        yield "moves: " + between.join(str(col + 1) for col in game.moves)

    def move(self, rest: str) -> "Iterator[str]":
        digits, id = split(rest)
        game = self._game(id)
        column = number_in(digits, "the column", 1, game.cols) - 1
        self._service.games.drop_token(game.id, game.turn or 1, column)
        yield "ok: " + words.standing(game)

    def undo(self, id: str) -> "Iterator[str]":
        game = self._game(id)
        self._service.games.undo(game.id)
        yield "ok: " + words.standing(game)

    def games(self, rest: str, which: str = "active") -> "Iterator[str]":
        page = number_in(rest or "1", "the page", 1, 999)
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
            wanted = number_in(rest, "the game", 1, game.number) if rest else game.number
            board = self._service.board
            yield ""
            board.replay(wanted)
            yield f"ok: replaying game {wanted}"
            return
        raise ValueError("the history is empty")

    def hint(self, id: str) -> "Iterator[Job]":
        yield "hint", {"id": self._game(id).id, "prove": True}

    def analyse(self, rest: str) -> "Iterator[Job]":
        yield "analyse", self._position(rest)

    def review(self, rest: str) -> "Iterator[Job]":
        yield "review", self._position(rest)

    def _game(self, id: str) -> "Game":
        try:
            return self._service.games.find(KNOB if id.lower() in ("", KNOB) else id)
        except errors.UnknownGame:
            if id:
                raise
            raise ValueError("there is no game at the knob yet: press it to start one")

    def _position(self, text: str) -> dict:
        """A game's, or else that of a move string."""
        try:
            game = self._game(text)
            return {"moves": list(game.moves), "rows": game.rows, "cols": game.cols}
        except errors.UnknownGame:
            groups = text.strip("[]()").replace(",", " ").replace("-", " ").split()
            if not "".join(groups).encode().isdigit():
                raise
        if " -" in text or len(groups) > 1 and max(map(len, groups)) > 1:
            raise ValueError("that may end in a score: give the moves alone, as in 4453")
        return {"moves": [digit - ord("1") for digit in "".join(groups).encode()]}


def in_words(job: str, result: dict) -> "Iterator[str]":
    """The answer of a command that has yielded that job."""
    if job == "hint":
        verdict = "a proven " + result["result"] if result["proven"] else "a guess"
        yield f"hint: column {result['column'] + 1}, {verdict}"
    elif job == "analyse":
        columns = (f"{col + 1} {each or 'full'}" for col, each in enumerate(result["columns"]))
        yield f"analysis: {result['result']}; by column: {', '.join(columns)}"
    else:
        from firmware.coach.notes import describe

        count = 0
        for note in result["notes"]:
            count += 1
            yield f"review: move {note['move']}, {describe(note)}"
        yield f"review: {count} notes"


def _describe(game: "Game") -> str:
    names = " v ".join(to_json(name) for name in game.names)
    helped = (", with hints" if game.hints else "") + (", with undo" if game.undos else "")
    helped += f", played on from move {game.given}" if game.given else ""
    return (
        f"id {to_json(game.id)}: {names}, {game.cols}x{game.rows}, {words.mode(game)}, "
        + f"{len(game.moves)} moves, {words.standing(game)}{helped}"
    )
