"""The console's commands for people. Each takes the rest of its line, and returns its answer."""

import gc

from firmware import heap
from firmware.ai.dice import Dice
from firmware.console import report
from firmware.console.log import LEVELS, to_json
from firmware.game import KNOB, GameError, errors
from firmware.storage import options
from firmware.supervisor import CRASH_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.app import App
    from firmware.game.record import Game


def is_known(line: str) -> bool:
    return _split(line)[0].lower() in _NAMES


def answer(app: "App", line: str) -> list[str]:
    word, rest = _split(line)
    if not is_known(line):
        return [f"refused: {to_json(word[:20])} is no command; type help"]
    _, takes, _, command = _COMMANDS[_NAMES.index(word.lower())]
    try:
        if rest and not takes:
            raise ValueError(word.lower() + " takes nothing after it")
        return command(app, rest)
    except (GameError, ValueError) as error:
        return [f"refused: {error}"]
    except Exception as error:
        app.supervisor.record("the command " + word.lower(), error)
        return ["refused: an internal error; the log has the traceback"]


def _split(text: str) -> tuple[str, str]:
    word, _, rest = text.strip().partition(" ")
    return word, rest.strip()


def _number(text: str, what: str, low: int, high: int) -> int:
    if not (text.encode().isdigit() and len(text) < 10 and low <= int(text, 10) <= high):
        raise ValueError(f"{what} must be a number from {low} to {high}")
    return int(text, 10)


def _game(app: "App", id: str) -> "Game":
    try:
        return app.games.find(KNOB if id.lower() in ("", KNOB) else id)
    except errors.UnknownGame:
        if id:
            raise
        raise ValueError("there is no game at the knob yet: press it to start one")


def _describe(game: "Game") -> str:
    names = " v ".join(to_json(name) for name in game.names)
    helped = (", with hints" if game.hints else "") + (", with undo" if game.undos else "")
    return (
        f"id {to_json(game.id)}: {names}, {game.cols}x{game.rows}, {report.mode(game)}, "
        + f"{len(game.moves)} moves, {report.standing(game)}{helped}"
    )


def _help(app: "App", _: str) -> list[str]:
    lines = ["{:20}{}".format(name + " " + takes, what) for name, takes, what, _ in _COMMANDS]
    return lines + ["A line that starts with { is JSON-RPC 2.0. Ctrl-C gives the REPL."]


def _board(app: "App", id: str) -> list[str]:
    game = _game(app, id)
    signs = ".YR" if game.colour == "yellow" else ".RY"
    rows = [" ".join(signs[cell] for cell in row) for row in game.state()["board"]]
    return [_describe(game)] + rows + [" ".join(str((n + 1) % 10) for n in range(game.cols))]


def _move(app: "App", rest: str) -> list[str]:
    column, id = _split(rest)
    game = _game(app, id)
    app.games.drop_token(game.id, game.turn or 1, _number(column, "the column", 1, game.cols) - 1)
    return ["ok: " + report.standing(game)]


def _listing(app: "App", rest: str, which: str) -> list[str]:
    page = _number(rest or "1", "the page", 1, 999)
    games, pages, total = app.games.page(page - 1, which)
    lines = [(f"{game.number}. " if game.number else "") + _describe(game) for game in games]
    return lines + [f"{total} {which} games" + (f"; page {page} of {pages}" if total else "")]


def _stats(app: "App", _: str) -> list[str]:
    totals = app.games.get_totals()
    lines = [
        "{}, {}: {}".format(
            "computer " + total["level"] if total["level"] else "two players",
            total["result"].replace("_", " "),
            total["games"],
        )
        for total in totals
    ]
    return lines + [f"{sum(total['games'] for total in totals)} games in all"]


def _replay(app: "App", rest: str) -> list[str]:
    try:
        game = next(app.games.page(0, "past")[0])
    except StopIteration:
        raise ValueError("the history is empty")
    if rest:
        game = app.games.past(_number(rest, "the game", 1, game.number))
    if not game.fits_panel:
        raise ValueError(f"a {game.cols}x{game.rows} game does not fit the panel")
    app.ui.call_up("replay", game)
    return [f"ok: replaying game {game.number}"]


def _log(app: "App", level: str) -> list[str]:
    if level:
        if level.lower() not in LEVELS:
            raise ValueError("the log level must be one of " + ", ".join(LEVELS))
        app.log.level = LEVELS.index(level.lower())
    return ["log level: " + LEVELS[app.log.level]]


def _memory(app: "App", _: str) -> list[str]:
    heap.collect()
    return [f"memory: {gc.mem_free()} bytes free, {gc.mem_alloc()} in use"]


def _timing(app: "App", _: str) -> list[str]:
    ui, computer = app.ui, app.computer
    line = (
        f"timing: up {app.log.seconds} s, {ui.frames} frames, {app.panel.writes} LED writes; "
        + f"since last asked, longest frame {ui.longest_gap_ms} ms, "
        + f"longest search slice {computer.longest_slice_us} us"
    )
    ui.longest_gap_ms = computer.longest_slice_us = 0
    return [line]


def _settings(app: "App", _: str) -> list[str]:
    values = app.settings.values
    return [options.describe(key, values[key]) for key in sorted(values)] + app.settings.problems


def _get(app: "App", key: str) -> list[str]:
    key = options.plain(key)
    if key not in options.OPTIONS:
        raise ValueError(f"{to_json(key[:40])} is not a setting; type settings")
    return [options.describe(key, app.settings.values[key])]


def _set(app: "App", rest: str) -> list[str]:
    key, value = _split(rest.replace("=", " "))
    _get(app, key)
    app.settings.change({key: value.strip('"')})
    notes = "" if app.settings.save() else ", but is not saved"
    if options.plain(key) in options.NEED_RESTART:
        notes += ", from the next power-up"
    return ["ok: " + _get(app, key)[0] + notes]


def _screen(app: "App", name: str) -> list[str]:
    app.ui.call_up(name)
    return ["ok: a long press leaves"]


def _seed(app: "App", rest: str) -> list[str]:
    app.computer.dice = Dice(_number(rest, "the seed", 0, 999_999_999))
    return ["ok: seed " + rest]


def _crash(app: "App", _: str) -> list[str]:
    try:
        with open(CRASH_PATH, "rb") as file:
            return ["crash: " + line for line in file.read(2000).decode().strip().split("\n")[1:]]
    except OSError:
        return ["no crash is recorded"]


def _drill(app: "App", rest: str) -> list[str]:
    from firmware.console import drills

    return [drills.start(app, *_split(rest.lower()))]


_COMMANDS = (
    ("help", "", "this list", _help),
    ("board", "[ID]", "the knob's game, or another, as text", _board),
    ("move", "COLUMN [ID]", "drop the next disc; columns count from 1", _move),
    ("games", "[PAGE]", "the active games", lambda app, rest: _listing(app, rest, "active")),
    ("history", "[PAGE]", "past games, newest first", lambda app, n: _listing(app, n, "past")),
    ("stats", "", "totals by mode, level and result", _stats),
    ("replay", "[NUMBER]", "show a past game on the panel", _replay),
    ("settings", "", "every setting, and any fault in settings.json", _settings),
    ("get", "KEY", "one setting", _get),
    ("set", "KEY VALUE", "change a setting and save it", _set),
    ("setup", "", "find the panel's and knob's wiring", lambda app, _: _screen(app, "setup")),
    ("selftest", "", "light each LED and log the knob", lambda app, _: _screen(app, "selftest")),
    ("log", "[LEVEL]", "debug, info, warning, error or off", _log),
    ("memory", "", "the free heap", _memory),
    ("timing", "", "frames and search slices", _timing),
    ("seed", "NUMBER", "make the computer's play repeatable", _seed),
    ("crash", "", "the last crash", _crash),
    ("drill", "NAME", "cause a fault on purpose; alone, it lists them", _drill),
)
_NAMES = [command[0] for command in _COMMANDS]
