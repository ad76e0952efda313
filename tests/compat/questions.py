"""What a program may ask of any release. Each function yields a question and its answer.

Only public interfaces are used, so this runs in the checkout of any release. To record one:

    python -m tests.compat.questions > tests/compat/COMMIT.json

Add a question at the end of its list, since a recording is compared in order.
"""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from websockets.sync.client import connect

from connect4 import analysis
from firmware.game import KNOB, GameError, Games
from tests.compat import bot

ROOT = Path(__file__).parents[2]
NAME = 'é😀\u2028"\\\n'


def columns(moves):
    return [int(digit) - 1 for digit in moves]


def drops(id, moves):
    return [("drop_token", [id, n % 2 + 1, int(digit) - 1]) for n, digit in enumerate(moves)]


def seated(id, *size):
    return [("create_game", [id, "Ada", "red", *size]), ("join_game", [id, NAME, "yellow"])]


GAME_CALLS = [
    ("list_games", []),
    ("get_totals", []),
    ("get_state", [KNOB]),
    *seated("won"),
    *drops("won", "1212121"),
    *seated("drawn", 4, 4),
    *drops("drawn", "1234123421432143"),
    *seated(NAME, 12, 12),
    ("drop_token", {"id": NAME, "player": 1, "column": 11, "move_number": 1}),
    ("rename_player", {"id": NAME, "player": 2, "name": "Cy"}),
    *seated("full", 4, 5),
    *drops("full", "11111"),
    ("create_game", {"id": "alone", "name": "Di", "colour": "yellow", "cols": 9}),
    *[("create_game", [f"g{n}", "Ed", "red"]) for n in range(30)],
    *[("stop_game", [f"g{n}"]) for n in range(9)],
    *[(call, [id]) for call in ("get_state", "get_game") for id in ("won", "drawn", NAME, "no")],
    *[("get_past_game", [number]) for number in (1, 2, 3, 99, 0, "1")],
    *[("list_games", [page, which]) for page in (0, 1, 9) for which in ("all", "active", "past")],
    ("list_games", [-1]),
    ("list_games", [0, "some"]),
    ("get_totals", []),
    *[("create_game", [id, "Ada", "red"]) for id in ("won", "alone", KNOB, "", "x" * 41, 7)],
    ("create_game", ["new", "x" * 33, "red"]),
    ("create_game", ["new", "Ada", "blue"]),
    ("create_game", ["new", "Ada", "red", 3]),
    ("create_game", ["new", "Ada", "red", 6, True]),
    ("join_game", ["alone", "Bo", "yellow"]),
    ("join_game", ["alone", "Bo", "red", "easy"]),
    ("join_game", ["alone", "Bo", "red", "grandmaster"]),
    ("join_game", [NAME, "Bo", "yellow"]),
    ("join_game", ["won", "Bo", "yellow"]),
    ("drop_token", ["alone", 1, 0]),
    ("drop_token", ["won", 2, 0]),
    *[("drop_token", [NAME, *rest]) for rest in ([1, 0], [3, 0], [2, 12], [2, 1.5], [2, 0, 1])],
    ("rename_player", ["alone", 2, "Bo"]),
    ("stop_game", ["won"]),
]
HOST_CALLS = [
    ("set_settings", [{"level": "easy", "Brightness": "12", "pin_buzzer": "none"}]),
    ("set_settings", [{"rows": 5, "cols": 99}]),
    ("set_settings", [3]),
    ("get_settings", []),
    ("get_frame", []),
    ("watch", [3]),
    ("watch", []),
    ("rename_and_drop", [NAME, ["Fay", "Gus"], 2, 0]),
    ("rename_and_drop", [NAME, ["Hal", "Ida"], 2, 0]),
    ("stop_game", [NAME]),
    ("set_settings", [{"sound": False}]),
    *[("knob", [action]) for action in ("right", "down", "held", "up", "down", "up", "spin")],
    ("get_state", [KNOB]),
    ("stop_game", [KNOB]),
    ("watch", {"frames": False}),
    ("set_time", [-1]),
    ("set_time", [1_700_000_000_000]),
    ("no_such_call", []),
    ("get_state", []),
    ("get_state", {"game": "won"}),
]
ODD_REQUESTS = [
    '{"jsonrpc":"2.0","id":"text","method":" GET_TOTALS "}',
    '{"jsonrpc":"2.0","method":"get_totals"}',
    '{"jsonrpc":"2.0","id":1 "method":"get_totals"}',
    '{"jsonrpc":"2.0","id":[1],"method":"get_totals"}',
    '{"id":1,"method":"get_totals"}',
]
COMMANDS = (
    "board|games|history|stats|replay|set level hard|get level|set level 9|get nothing|log|"
    "log off|log loud|seed 3|seed x|crash|drill|move 1|nonsense|stats 1"
).split("|")
GAME_COMMANDS = "move 4|MOVE  5|move 9|board|games|games 2|move 5|move 4 knob|board no".split("|")
REQUESTS = [
    ("POST", "/game", {"playerNames": {"1": "Ada", "2": NAME}, "rows": 4, "cols": 5}),
    *[("PATCH", "/game/ID", {"column": column}) for column in (0, 1, 0, 1, 0, 1, 9, "x")],
    ("PATCH", "/game/ID", {"column": 0, "moveNumber": 3}),
    ("PATCH", "/game/ID", {"column": 0, "moveNumber": 7, "playerNames": {"1": "Cy"}}),
    ("PATCH", "/game/ID", {"column": 0}),
    ("GET", "/game/ID", None),
    ("POST", "/game", {"level": "easy"}),
    ("PATCH", "/game/ID", {"playerNames": {"1": "Di"}}),
    ("PATCH", "/game/ID", {"board": {"0_0": 1}}),
    *[("GET", "/game" + query, None) for query in ("", "?which=past", "?page=3", "?which=x")],
    ("DELETE", "/game/ID", None),
    ("DELETE", "/game/ID", None),
    ("POST", "/game", {}),
    *[("POST", "/game", wish) for wish in ({"rows": 3}, {"level": "easy", "cols": 8})],
    *[("GET", path, None) for path in ("/game/no", "/history/1", "/history/9", "/totals")],
    ("PATCH", "/settings", {"level": "hard", "snake": True}),
    ("PATCH", "/settings", {"level": "easy", "rows": 99}),
    ("GET", "/settings", None),
    ("POST", "/game", {"moves": "121212", "firstColour": "red", "playerNames": {"1": "Ada"}}),
    ("POST", "/game/ID/rematch", None),
    ("POST", "/game/ID/hint", None),
    ("PATCH", "/game/ID", {"column": 6}),
    ("POST", "/game/ID/undo?unchangedSince=1", None),
    ("POST", "/game/ID/undo", None),
    ("PATCH", "/game/ID", {"column": 0}),
    *[("POST", f"/game/ID/{verb}", None) for verb in ("hint", "undo", "rematch", "rematch")],
    ("POST", "/game", {"level": "auto", "computer": 1, "moves": [3], "playerNames": {"2": "Bo"}}),
    ("POST", "/game", {"moves": "1111111"}),
    ("POST", "/game", {"moves": [0, 1, 0, 1, 0, 1]}),
    ("POST", "/game/ID/hint?prove=true", None),
    *[("POST", f"/game/no/{verb}", None) for verb in ("hint", "undo", "rematch")],
    *[("GET", f"/position?moves={moves}", None) for moves in ("1212121", "8", "10,1&cols=12")],
    *[("GET", f"/analysis?moves={moves}", None) for moves in ("", "121212", "1212121")],
    ("GET", "/analysis?moves=12121&cols=4&rows=4", None),
    *[("GET", f"/review?moves={moves}", None) for moves in ("44556", "1212127", "1111111")],
    *[("GET", f"/puzzle/{number}", None) for number in (1, 320, 0)],
    *[("POST", "/puzzle/1", {"played": [column]}) for column in range(7)],
    ("POST", "/puzzle/1", {"played": []}),
    *[("GET", path, None) for path in ("/puzzle/1", "/progress", "/progress?name=Bo", "/status")],
    ("PUT", "/totals", None),
    *[("HEAD", path, None) for path in ("/totals", "/openapi.json", "/", "/play/knob", "/board")],
    *[("HEAD", path, None) for path in ("/replay/1", "/analyse", "/puzzles", "/puzzles/2")],
]
COMMAND_LINES = [
    ("run --seed 1 show rgb right press play:4453 show cut press show", ""),
    ("run right press play:1212121 wait:1500 press show", ""),
    ("run jump", ""),
    ("run play:8", ""),
    *[(f"think --level {name} --seed 1", "\n4453\n121212 9\n") for name in ("beginner", "medium")],
    ("think --level perfect", "121212\n"),
    ("think --level easy", "8\n"),
    ("solve", "121212\n4455443\n"),
]
LEVELS = ("beginner", "easy", "medium", "hard", "perfect")
LONG_GAME = "4444325624633256167321"
MORE_GAME_CALLS = [
    ("start_game", ["two", ["Ada", NAME]]),
    ("undo", ["two"]),
    *drops("two", "4453"),
    *[("undo", ["two", *moves]) for moves in ([[3, 3]], [[3, 3, 4, 2]], [])],
    *[("stop_game", ["two", moves]) for moves in ([3], [3, 3])],
    *[("undo", [id]) for id in ("two", "no")],
    ("start_game", {"id": "given", "names": ["A", "B"], "moves": [0, 1], "colour": "red"}),
    ("rename_and_drop", ["given", [None, "Cy"], 1, 0, 3]),
    ("undo", ["given"]),
    ("start_game", ["wide", ["A", "B"], 12, 12, None, 2, [11, 10]]),
    ("start_game", ["auto", ["Ada", "It"], 6, 7, "auto"]),
    ("start_game", ["first", ["It", "Ada"], 6, 7, "hard", 1, columns("717")]),
    # The computer's replies here are forced, so they need no seed.
    ("start_game", ["block", ["Ada", "It"], 6, 7, "easy", 2, columns("1212")]),
    ("drop_token", ["block", 1, 0]),
    *[(call, ["block"]) for call in ("get_state", "undo")],
    ("start_game", ["lost", ["Ada", "It"], 6, 7, "auto", 2, columns("127212")]),
    ("drop_token", ["lost", 1, 6]),
    ("get_state", ["lost"]),
    ("get_totals", []),
    ("start_game", ["given", ["A", "B"]]),
    ("start_game", ["new", ["A"]]),
    ("start_game", ["new", ["A", "B"], 7, 7, "easy"]),
    ("start_game", ["new", ["A", "B"], 6, 7, "easy", 3]),
    *[("start_game", ["new", ["A", "B"], 6, 7, None, 2, moves]) for moves in ([7], [0] * 7, "44")],
]
COACH_CALLS = [
    ("start_game", ["hint", ["A", "B"], 6, 7, None, 2, columns("121212")]),
    *[("hint", params) for params in (["hint"], {"id": "hint", "prove": True}, ["no"], ["wide"])],
    ("get_state", ["hint"]),
    *[("analyse", [columns(moves)]) for moves in ("", "21", "4455", "121212", LONG_GAME[:18])],
    ("analyse", {"moves": columns("11112"), "rows": 4, "cols": 4}),
    *[("analyse", params) for params in ([columns("1212121")], [[7]], ["4453"], [[], 7, 7])],
    *[("review", [columns(moves)]) for moves in ("", "44556", "1212127", "4344141474", "121314")],
    ("review", {"moves": columns("1234123421432143"), "rows": 4, "cols": 4}),
    ("review", [[0] * 7]),
    *[("get_puzzle", [index]) for index in (0, 30, 319, 320)],
    *[("answer_puzzle", [index, [column]]) for index in (0, 30) for column in range(7)],
    ("answer_puzzle", [0, []]),
    ("get_puzzle", [0]),
    *[("get_progress", name) for name in ([], ["Ada"], [7])],
    ("cancel", ["nothing"]),
    ("get_status", []),
    ("watch", {"stored": True}),
    ("drop_token", ["hint", 1, 6]),
]
COACH_COMMANDS = (
    "moves|hint|review|undo|moves|undo no|hint no|analyse|analyse knob|analyse 4,4,5,3|"
    "analyse 4453 2|analyse 8|review 1212127|review 44556|set level auto|get level"
).split("|")
MOVE_STRINGS = [
    *("4453", "4 4 5 3", "4,4,5,3", "4-4-5-3", "44 53", "[4, 4, 5, 3]", "1. 4 4 2. 5 3"),
    *("4453 -2", "4453 2", "4453 a remark", "4 4 5 3 -2", "4453 # 7", ""),
]
THOUGHTS = "\n4453\n121212\n444432562463325616\n"
ANALYSIS_LINES = [
    *[(f"think --level {name} --seed 7", THOUGHTS) for name in LEVELS],
    ("think --level hard --seed 7 --size 5x4", "\n33\n"),
    ("solve", f"121212\n{LONG_GAME[:18]}\n{LONG_GAME[:20]}\n"),
    ("solve --size 4x4", "1234\n"),
    ("think --level medium --seed 7", "\n".join(MOVE_STRINGS) + "\n"),
    *[("think --level easy", f"{line}\n") for line in ("1 2", "12 12", "4453 67")],
    (f"analyse --json 4455 121212 {LONG_GAME[:18]} --max-nodes 5M", ""),
    ("analyse --json --size 4x4 11112", ""),
    ("review --json 4455 1212127 4344141474", ""),
    ("review --json --size 4x4", "1234123421432143\n"),
    ("match easy beginner medium --games 2 --seed 3 --json", ""),
    ("match tests/compat/bot.py easy --games 2 --seed 3 --size 5x4 --json", ""),
]

ANALYSIS_CALLS = [
    *[("analyse", [moves]) for moves in ("4455", [3, 3, 4, 4], "1212121", "8")],
    ("analyse", {"moves": "11112", "cols": 4, "rows": 4, "max_nodes": 100_000}),
    *[("review", [moves]) for moves in ("4455", [0, 1, 0, 1, 0, 1, 6], "1111111")],
    *[("reply", ["4453", 7, 6, level, 5]) for level in (*LEVELS, "grandmaster")],
    ("match", ["beginner", "easy", 4, 7, 6, 1]),
    (
        "match",
        {"player": "perfect", "opponent": "hard", "games": 2, "cols": 4, "rows": 4, "seed": 1},
    ),
]


def connect4(*arguments, typed=""):
    command = [sys.executable, "-m", "host_sim", *arguments]
    return subprocess.run(command, cwd=ROOT, input=typed, capture_output=True, encoding="utf-8")


def called(function, params):
    return function(**params) if isinstance(params, dict) else function(*params)


def python_api(calls=GAME_CALLS):
    games = Games()
    for call, params in calls:
        try:
            answer = called(getattr(games, call), params)
        except GameError as error:
            answer = [type(error).__name__, error.code]
        yield [call, params], answer


def without_version(text):
    return re.sub(r'"version": ?"[^"]*"', '"version":"text"', text)


def converse(lines, before=()):
    """What the board says after each line. An `rgb` step marks where one answer ends."""
    steps = [step for line in lines for step in ("send:" + line, "rgb")]
    output = connect4("run", "--seed", "1", *before, "send:log off", "rgb", *steps).stdout
    return zip(lines, re.split(r"(?m)^rgb .*\n", output)[1:], strict=False)


def json_rpc(calls=GAME_CALLS + HOST_CALLS, odd=ODD_REQUESTS, known=("game", "settings", "frame")):
    """Only the `known` notifications count, since later releases may add some."""
    requests = [
        json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
        for id, (method, params) in enumerate(calls)
    ]
    # Once the menu's cues have ended, its frame does not depend on how quick the calls are.
    for request, said in converse(requests + odd, ["wait:24000"]):
        said = without_version(said)
        messages = [json.loads(line) for line in said.split("\n") if line.startswith("{")]
        for message in messages:
            message.get("error", {}).pop("message", None)  # the wording is free
        yield request, [message for message in messages if message.get("method") in (None, *known)]


def console():
    for lines, before in ((COMMANDS, []), (GAME_COMMANDS, ["right", "press"])):
        for line, said in converse(lines, before):
            yield line, re.sub(r"refused: .*", "refused", said).split("\n")[1:]


def rest():
    with tempfile.TemporaryDirectory() as flash:
        command = [sys.executable, "-m", "host_sim", "web", "--port", "0", "--flash", flash]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        with subprocess.Popen(command, cwd=ROOT, **options) as server:
            try:
                found = (re.search(r"http://127.0.0.1:\d+", line) for line in server.stdout)
                address = next(filter(None, found))[0]
                with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                    yield from _requests(client)
                    yield from _live(client)
            finally:
                server.terminate()


def _requests(client):
    while client.get("/totals").status_code == 503:
        pass
    id = ""
    for method, path, body in REQUESTS:
        response = client.request(method, path.replace("ID", id), json=body)
        id = response.json()["id"] if response.status_code == 201 else id
        yield [method, path, body], [response.status_code, _steady(response.text or "null")]


def _steady(text):
    """The JSON, without what differs from run to run."""
    text = re.sub(r'"(id|detail)": ?"(\\.|[^"])*"', r'"\1":"text"', without_version(text))
    return json.loads(re.sub(r'"lastUpdate": ?\d+', '"lastUpdate":1', text))


def _live(client):
    def heard(device, type):
        messages = (_steady(device.recv(30)) for _ in range(20))
        return next(message for message in messages if message["type"] == type)

    id = client.post("/game", json={}).json()["id"]
    client.patch(f"/game/{id}", json={"column": 3})
    address = f"ws://127.0.0.1:{client.base_url.port}/live?game={id}"
    with connect(address, proxy=None) as one, connect(address, proxy=None) as two:
        for seat, device in (("1", one), ("2", two)):
            yield "live: connect", [heard(device, "status"), heard(device, "game")]
            device.send(json.dumps({"seat": seat}))
            device.send(json.dumps({"knob": "spin"}))
            yield "live: a wrong message", heard(device, "error")
        one.send(json.dumps({"undo": "ask"}))
        yield "live: ask for an undo", [heard(one, "undo"), heard(two, "undo")]
        two.send(json.dumps({"undo": "allow"}))
        yield "live: allow it", heard(one, "game")


def command_line():
    for line, typed in COMMAND_LINES:
        done = connect4(*line.split(), typed=typed)
        lines = [said for said in done.stdout.splitlines() if not re.match(r"\d+\.\d{3} ", said)]
        # The count of nodes is there, but falls or rises with the search.
        yield [line, typed], [done.returncode, [re.sub(r" \d+$", " N", s) for s in lines]]


def python_undo_and_given_moves():
    return python_api(MORE_GAME_CALLS)


def json_rpc_coach():
    return json_rpc(MORE_GAME_CALLS + COACH_CALLS, [], ["moved"])


def console_coach():
    for line, said in converse(COACH_COMMANDS, ["right", "press", "play:121212"]):
        yield line, re.sub(r"refused: .*", "refused", said).split("\n")[1:]


def analysis_commands():
    for line, typed in ANALYSIS_LINES:
        done = connect4(*line.split(), typed=typed)
        read = json.loads if "--json" in line else str
        yield [line, typed], [done.returncode, [read(said) for said in done.stdout.splitlines()]]
    puzzles = connect4("puzzles").stdout.splitlines()[:320]  # their order is stored in the progress
    yield "puzzles", [puzzles[0], hashlib.sha256(" ".join(puzzles).encode()).hexdigest()]


def python_analysis():
    for call, params in ANALYSIS_CALLS:
        try:
            answer = called(getattr(analysis, call), params)
        except ValueError:
            answer = "ValueError"
        yield [call, params], answer
    yield "match a function", analysis.match(bot.play, "easy", games=2, seed=1)
    fields = ("cols", "rows", "moves", "board", "turn", "winner", "over", "playable")
    for position in (analysis.Position(), analysis.Position("111122323", 5, 4).after(4)):
        yield str(position), {field: getattr(position, field) for field in fields}


SURFACES = (
    *(python_api, json_rpc, console, rest, command_line),
    *(python_undo_and_given_moves, json_rpc_coach, console_coach),
    *(analysis_commands, python_analysis),
)

if __name__ == "__main__":
    parts = [
        f'"{surface.__name__}": [\n' + ",\n".join(json.dumps(pair) for pair in surface()) + "\n]"
        for surface in SURFACES
    ]
    print("{" + ",\n".join(parts) + "}")
