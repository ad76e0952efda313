"""The console's commands for people."""

from firmware.game import errors, words
from firmware.game.record import KNOB
from firmware.system.json_out import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from firmware.game.record import Game
    from firmware.service.service import Service

    Job = tuple[str, dict]  # the name and params of a long call

# Each command, what it takes, and what it does.
_COMMANDS = """
help||this list
board|[ID]|the knob's game, or another, as text
move|COLUMN [ID]|drop the next disc; columns count from 1
moves|[ID]|a game as a move string
undo|[ID]|take back the last move, or the person's
hint|[ID]|the best column
analyse|[MOVES or ID]|each column's result
review|[MOVES or ID]|the mistakes of a game
games|[PAGE]|the active games
history|[PAGE]|past games, newest first
stats||totals by mode, level and result
replay|[NUMBER]|show a past game on the panel
settings||every setting, and any fault in settings.json
get|KEY|one setting
set|KEY VALUE|change a setting and save it
setup||find the panel's and knob's wiring
selftest||light each LED and log the knob
log|[LEVEL]|debug, info, warning, error or off
memory||the free heap
timing||frames and search slices
seed|NUMBER|make the computer's play repeatable
version||of the game and of MicroPython
crash||the last crash
drill|NAME|cause a fault on purpose; alone, it lists them
"""


def is_known(line: str) -> bool:
    return bool(_row(line))


def answer(service: "Service", line: str) -> "Iterator[str | Job]":
    """Raises GameError or ValueError to refuse. An empty line is only a pause for the panel."""
    word, rest = _split(line)
    if not is_known(line):
        raise ValueError(f"{to_json(word[:20])} is no command; type help")
    name, takes, _ = _row(line)
    if rest and not takes:
        raise ValueError(name + " takes nothing after it")
    yield ""
    yield from getattr(_Commands(service), name)(rest)


def in_words(job: str, result: dict) -> "Iterator[str]":
    """The answer of a command that has yielded that job."""
    if job == "hint":
        verdict = "a proven " + result["result"] if result["proven"] else "a guess"
        yield f"hint: column {result['column'] + 1}, {verdict}"
    elif job == "analyse":
        columns = (f"{col + 1} {each or 'full'}" for col, each in enumerate(result["columns"]))
        yield f"analysis: {result['result']}; by column: {', '.join(columns)}"
    else:
        from firmware.coach.review import describe

        count = 0
        for note in result["notes"]:
            count += 1
            yield f"review: move {note['move']}, {describe(note)}"
        yield f"review: {count} notes"


class _Commands:
    """Each public method is the command of its name, and takes the rest of its line."""

    def __init__(self, service: "Service") -> None:
        self._service = service

    def help(self, rest: str) -> "Iterator[str]":
        for row in _COMMANDS.strip().split("\n"):
            name, takes, what = row.split("|")
            yield "{:24}{}".format(name + " " + takes, what)
        yield "A line that starts with { is JSON-RPC 2.0. Ctrl-C gives the REPL."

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
        digits, id = _split(rest)
        game = self._game(id)
        column = _number(digits, "the column", 1, game.cols) - 1
        self._service.games.drop_token(game.id, game.turn or 1, column)
        yield "ok: " + words.standing(game)

    def undo(self, id: str) -> "Iterator[str]":
        game = self._game(id)
        self._service.games.undo(game.id)
        yield "ok: " + words.standing(game)

    def games(self, rest: str, which: str = "active") -> "Iterator[str]":
        page = _number(rest or "1", "the page", 1, 999)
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
            wanted = _number(rest, "the game", 1, game.number) if rest else game.number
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

    def settings(self, rest: str) -> "Iterator[str]":
        from firmware.storage import options

        settings = self._service.get_settings()
        for key in sorted(settings["values"]):
            yield options.describe(key, settings["values"][key])
        yield from settings["problems"]

    def get(self, rest: str) -> "Iterator[str]":
        yield self._setting(rest)

    def set(self, rest: str) -> "Iterator[str]":
        from firmware.storage import options

        key, value = _split(rest.replace("=", " "))
        self._setting(key)
        yield ""
        saved = self._service.set_settings({key: value.strip('"')})
        notes = "" if saved else ", but is not saved yet"
        if options.plain(key) in options.NEED_RESTART:
            notes += ", from the next power-up"
        yield "ok: " + self._setting(key) + notes

    def setup(self, rest: str, screen: str = "setup") -> "Iterator[str]":
        board = self._service.board
        yield ""
        board.call_up(screen)
        yield "ok: a long press leaves"

    def selftest(self, rest: str) -> "Iterator[str]":
        return self.setup(rest, "selftest")

    def log(self, rest: str) -> "Iterator[str]":
        yield "log level: " + self._service.board.log(rest.lower())

    def timing(self, rest: str) -> "Iterator[str]":
        yield (
            "timing: up %d s, %d frames, %d LED writes; since last asked, longest frame %d ms, "
            "longest search slice %d us" % self._service.board.timing()
        )

    def seed(self, rest: str) -> "Iterator[str]":
        self._service.board.seed(_number(rest, "the seed", 0, 999_999_999))
        yield "ok: seed " + rest

    def version(self, rest: str) -> "Iterator[str]":
        yield "Connect Four %s on %s" % self._service.board.version()

    def crash(self, rest: str) -> "Iterator[str]":
        lines = self._service.board.crash()
        for line in lines:
            yield "crash: " + line
        if not lines:
            yield "no crash is recorded"

    def drill(self, rest: str) -> "Iterator[str]":
        name, task = _split(rest.lower())
        self._service.board.drill(name, task)
        yield "ok: drill " + name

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

    def _setting(self, key: str) -> str:
        from firmware.storage import options

        key, values = options.plain(key), self._service.get_settings()["values"]
        if key not in values:
            raise ValueError(f"{to_json(key[:40])} is not a setting; type settings")
        return options.describe(key, values[key])


def _row(line: str) -> "Sequence[str]":
    word = line.partition(" ")[0].lower()
    at = -1 if "|" in word else _COMMANDS.find(f"\n{word}|")
    return _COMMANDS[at + 1 : _COMMANDS.find("\n", at + 1)].split("|") if at >= 0 else []


def _describe(game: "Game") -> str:
    names = " v ".join(to_json(name) for name in game.names)
    helped = (", with hints" if game.hints else "") + (", with undo" if game.undos else "")
    helped += f", played on from move {game.given}" if game.given else ""
    return (
        f"id {to_json(game.id)}: {names}, {game.cols}x{game.rows}, {words.mode(game)}, "
        + f"{len(game.moves)} moves, {words.standing(game)}{helped}"
    )


def _split(text: str) -> tuple[str, str]:
    word, _, rest = text.strip().partition(" ")
    return word, rest.strip()


def _number(text: str, what: str, low: int, high: int) -> int:
    if not (text.encode().isdigit() and len(text) < 10 and low <= int(text, 10) <= high):
        raise ValueError(f"{what} must be a number from {low} to {high}")
    return int(text, 10)
