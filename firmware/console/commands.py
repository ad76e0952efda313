"""The typed commands. Each takes the rest of its line, and yields the lines of its answer.

A long one is a job, which returns its lines. Either refuses with a GameError or a ValueError.
"""

import sys

from firmware import VERSION
from firmware.ai.dice import Dice
from firmware.coach.notes import describe
from firmware.console import drills
from firmware.game import errors, words
from firmware.game.record import KNOB
from firmware.game.rules import move_of, number_of
from firmware.settings import options
from firmware.storage.files import start_of
from firmware.system import heap
from firmware.system.json_out import to_json
from firmware.system.log import SEVERITIES
from firmware.system.supervisor import CRASH_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from firmware.console.calls import Calls
    from firmware.console.jobs import Work
    from firmware.game.record import Game

    Lines = Iterator[str]

# Each command: its name, what it takes, its help, whether it is long, and its function.
_TABLE: "list[tuple[str, str, str, bool, Any]]" = []


def command(name: str, takes: str, help: str, is_long: bool = False) -> "Callable[[Any], None]":
    """As a decorator, it enters a function in the table."""
    return lambda run: _TABLE.append((name, takes, help, is_long, run))


def exists(word: str) -> bool:
    return any(row[0] == word.lower() for row in _TABLE)


def start(calls: "Calls", word: str, rest: str) -> "tuple[Any, bool]":
    """The command's answer, and whether that is a job."""
    for name, takes, _, is_long, run in _TABLE:
        if name == word.lower():
            if rest and not takes:
                raise ValueError(name + " takes nothing after it")
            return run(calls, rest), is_long
    raise ValueError(f"{to_json(word[:20])} is no command; type help")


def split(text: str) -> tuple[str, str]:
    word, _, rest = text.strip().partition(" ")
    return word, rest.strip()


@command("help", "", "this list")
def _help(calls: "Calls", rest: str) -> "Lines":
    for name, takes, help, _, _ in _TABLE:
        yield "%-24s%s" % (name + " " + takes, help)
    yield "A line that starts with { is JSON-RPC 2.0. Ctrl-C gives the REPL."


@command("board", "[ID or NUMBER]", "the knob's game, or another, as text")
def _board(calls: "Calls", id: str) -> "Lines":
    game = _listed(calls, id)
    signs = ".YR" if game.colour == "yellow" else ".RY"
    rows = game.state()["board"]
    yield _describe(game)
    for row in rows:
        yield " ".join(signs[cell] for cell in row)
    yield " ".join(str((n + 1) % 10) for n in range(game.cols))


@command("move", "COLUMN [ID]", "drop the next disc; columns count from 1, and p4 is a pop")
def _move(calls: "Calls", rest: str) -> "Lines":
    word, id = split(rest)
    game = _game(calls, id)
    others = {game.rules.word(move): move for move in game.grid().legal() if move >= game.cols}
    player = game.turn or 1
    if word.lower() in others:
        calls.games.play_move(game.id, player, number_of(others[word.lower()]))
    elif word[:1].lower() == "p":
        calls.games.pop_token(game.id, player, _number(word[1:], "the column", 1, game.cols) - 1)
    else:
        calls.games.drop_token(game.id, player, _number(word, "the column", 1, game.cols) - 1)
    yield "ok: " + words.standing(game)


@command("moves", "[ID or NUMBER]", "a game as a move string")
def _moves(calls: "Calls", id: str) -> "Lines":
    game = _listed(calls, id)
    between = "," if game.cols > 9 else ""
    yield "moves: " + between.join(map(game.rules.word, game.moves))


@command("undo", "[ID]", "take back the last move, or the person's")
def _undo(calls: "Calls", id: str) -> "Lines":
    game = _game(calls, id)
    calls.games.undo(game.id)
    yield "ok: " + words.standing(game)


@command("hint", "[ID]", "the best column", is_long=True)
def _hint(calls: "Calls", id: str) -> "Work":
    game = _game(calls, id)
    found = yield from calls.hint(game.id, True)
    verdict = "a proven " + found["result"] if found["proven"] else "a guess"
    return [f"hint: {game.rules.phrase(move_of(found['column']))}, {verdict}"]


@command("analyse", "[MOVES or ID]", "each column's result", is_long=True)
def _analyse(calls: "Calls", rest: str) -> "Work":
    found = yield from calls.analyse(*_position(calls, rest, _game))
    columns = (f"{col + 1} {each or 'full'}" for col, each in enumerate(found["columns"]))
    return [f"analysis: {found['result']}; by column: {', '.join(columns)}"]


@command(
    "review", "[MOVES or ID]", "the mistakes of a game, or of the history's NUMBER", is_long=True
)
def _review(calls: "Calls", rest: str) -> "Work":
    found = yield from calls.review(*_position(calls, rest, _listed))
    return _notes(found["notes"])


@command("games", "[PAGE]", "the active games")
def _games(calls: "Calls", rest: str) -> "Lines":
    return _listing(calls, rest, "active")


@command("history", "[PAGE]", "past games, newest first")
def _history(calls: "Calls", rest: str) -> "Lines":
    return _listing(calls, rest, "past")


@command("stats", "", "totals by mode, level and result")
def _stats(calls: "Calls", rest: str) -> "Lines":
    totals = calls.games.get_totals()
    for total in totals:
        mode = "computer " + total["level"] if total["level"] else "two players"
        mode = mode if total["rules"] == "classic" else f"{total['rules']}, {mode}"
        yield f"{mode}, {total['result'].replace('_', ' ')}: {total['games']}"
    yield f"{sum(total['games'] for total in totals)} games in all"


@command("players", "", "who plays on this set")
def _players(calls: "Calls", rest: str) -> "Lines":
    for each in calls.get_players():
        name = " " + to_json(each["name"]) if each["name"] else ""
        counts = "strength {strength}, streak {streak}, {puzzles} puzzles".format(**each)
        yield f"{each['creature']}{name}: {counts}, cups: {', '.join(each['cups']) or 'none'}"


@command("replay", "[NUMBER]", "show a past game on the panel")
def _replay(calls: "Calls", rest: str) -> "Lines":
    newest = calls.games.page(0, "past")
    if not newest["total"]:
        raise ValueError("the history is empty")
    game = next(newest["games"])
    if rest:
        game = calls.games.past(_number(rest, "the game", 1, game.number))
    if not game.fits_panel:
        raise ValueError(f"a {game.cols}x{game.rows} game does not fit the panel")
    calls.ui.call_up("replay", game)
    yield f"ok: replaying game {game.number}"


@command("settings", "", "every setting, and any fault in settings.json")
def _settings(calls: "Calls", rest: str) -> "Lines":
    settings = calls.get_settings()
    for key in sorted(settings["values"]):
        yield options.describe(key, settings["values"][key])
    yield from settings["problems"]


@command("get", "KEY", "one setting")
def _get(calls: "Calls", rest: str) -> "Lines":
    key = _key(calls, rest)
    yield options.describe(key, calls.parts.settings.values[key])


@command("set", "KEY VALUE", "change a setting and save it")
def _set(calls: "Calls", rest: str) -> "Lines":
    word, value = split(rest.replace("=", " "))
    key = _key(calls, word)
    is_saved = calls.set_settings({key: value.strip('"')})
    notes = "" if is_saved else ", but is not saved yet"
    if key in options.NEED_RESTART:
        notes += ", from the next power-up"
    yield "ok: " + options.describe(key, calls.parts.settings.values[key]) + notes


@command("setup", "", "find the panel's and knob's wiring")
def _setup(calls: "Calls", rest: str) -> "Lines":
    calls.ui.call_up("setup")
    yield "ok: a long press leaves"


@command("selftest", "", "light each LED and log the knob")
def _selftest(calls: "Calls", rest: str) -> "Lines":
    calls.ui.call_up("selftest")
    yield "ok: a long press leaves"


@command("log", "[LEVEL]", "debug, info, warning, error or off")
def _log(calls: "Calls", rest: str) -> "Lines":
    log = calls.parts.log
    if rest:
        errors.check_choice("the log level", rest.lower(), SEVERITIES)
        log.severity = SEVERITIES.index(rest.lower())
    yield "log level: " + SEVERITIES[log.severity]


@command("memory", "", "the free heap")
def _memory(calls: "Calls", rest: str) -> "Lines":
    yield "memory: %d bytes free, %d in use, largest gap %d" % heap.measure()


@command("timing", "", "frames and search slices")
def _timing(calls: "Calls", rest: str) -> "Lines":
    ui, questions = calls.ui, calls.parts.questions
    counts = calls.supervisor.uptime.seconds, ui.frames, calls.parts.panel.writes
    longest = ui.longest_gap_ms, questions.longest_slice_us
    ui.longest_gap_ms = questions.longest_slice_us = 0
    yield (
        "timing: up %d s, %d frames, %d LED writes; " % counts
        + "since last asked, longest frame %d ms, longest search slice %d us" % longest
    )


@command("seed", "NUMBER", "make the computer's play repeatable")
def _seed(calls: "Calls", rest: str) -> "Lines":
    calls.parts.questions.dice = Dice(_number(rest, "the seed", 0, 999_999_999))
    yield "ok: seed " + rest


@command("version", "", "of the game and of MicroPython")
def _version(calls: "Calls", rest: str) -> "Lines":
    micropython = sys.version.partition("; ")[2]
    yield f"Connect Four {VERSION} on {micropython}; {sys.implementation._machine}"


@command("crash", "", "the last crash")
def _crash(calls: "Calls", rest: str) -> "Lines":
    try:
        lines = start_of(CRASH_PATH, 1500).strip().split(b"\n")[1:]
    except OSError:
        lines = []
    for line in lines:
        yield "crash: " + line.decode()
    if not lines:
        yield "no crash is recorded"


@command("drill", "NAME", "cause a fault on purpose; alone, it lists them")
def _drill(calls: "Calls", rest: str) -> "Lines":
    name, task = split(rest.lower())
    drills.start(calls.supervisor, name, task)
    yield "ok: drill " + name


def _number(text: str, what: str, low: int, high: int) -> int:
    if not (text.encode().isdigit() and len(text) < 10 and low <= int(text, 10) <= high):
        raise ValueError(f"{what} must be a number from {low} to {high}")
    return int(text, 10)


def _key(calls: "Calls", word: str) -> str:
    key = options.plain(word)
    if key not in calls.parts.settings.values:
        raise ValueError(f"{to_json(key[:40])} is not a setting; type settings")
    return key


def _game(calls: "Calls", id: str) -> "Game":
    try:
        return calls.games.find(KNOB if id.lower() in ("", KNOB) else id)
    except errors.UnknownGame:
        if id:
            raise
        raise ValueError("there is no game at the knob yet: press it to start one")


def _listed(calls: "Calls", id: str) -> "Game":
    """A game by its id, or else by its number in the history."""
    try:
        return _game(calls, id)
    except errors.UnknownGame:
        if not id.encode().isdigit() or len(id) > 9 or id.startswith("0"):
            raise
    return calls.games.past(int(id, 10))


def _position(
    calls: "Calls", text: str, find: "Callable[[Calls, str], Game]"
) -> tuple[list[int], int, int]:
    """The moves, rows and columns of a game, or else of a move string."""
    try:
        game = find(calls, text)
        errors.check_solved("the solver", game.rules)
        return list(game.moves), game.rows, game.cols
    except errors.UnknownGame:
        groups = text.strip("[]()").replace(",", " ").replace("-", " ").split()
        if not "".join(groups).encode().isdigit():
            raise
    if " -" in text or len(groups) > 1 and max(map(len, groups)) > 1:
        raise ValueError("that may end in a score: give the moves alone, as in 4453")
    return [digit - ord("1") for digit in "".join(groups).encode()], 6, 7


def _listing(calls: "Calls", rest: str, which: str) -> "Lines":
    page = _number(rest or "1", "the page", 1, 999)
    found = calls.games.page(page - 1, which)
    for game in found["games"]:
        yield (f"{game.number}. " if game.number else "") + _describe(game)
    total = found["total"]
    yield f"{total} {which} games" + (f"; page {page} of {found['pages']}" if total else "")


def _notes(notes: "Iterator[dict]") -> "Lines":
    count = 0
    for note in notes:
        count += 1
        yield f"review: move {note['move']}, {describe(note)}"
    yield f"review: {count} notes"


def _describe(game: "Game") -> str:
    names = " v ".join(to_json(name) for name in game.names)
    helped = (", with hints" if game.hints else "") + (", with undo" if game.undos else "")
    helped += f", played on from move {game.given}" if game.given else ""
    helped += f", medium made {game.stand_ins} of the bot's moves" if game.stand_ins else ""
    return (
        f"id {to_json(game.id)}: {names}, {game.cols}x{game.rows}, {words.mode(game)}, "
        + f"{len(game.moves)} moves, {words.standing(game)}{helped}"
    )
