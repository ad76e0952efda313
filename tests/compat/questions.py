"""What a program may ask of any release. Each function yields a question and its answer.

Only public interfaces are used, so this runs in the checkout of any release. To record one:

    python -m tests.compat.questions > tests/compat/COMMIT.json
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from firmware.game import KNOB, GameError, Games

ROOT = Path(__file__).parents[2]
NAME = 'é😀\u2028"\\\n'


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


def connect4(*arguments, typed=""):
    command = [sys.executable, "-m", "host_sim", *arguments]
    return subprocess.run(command, cwd=ROOT, input=typed, capture_output=True, encoding="utf-8")


def python_api():
    games = Games()
    for call, params in GAME_CALLS:
        method = getattr(games, call)
        try:
            answer = method(**params) if isinstance(params, dict) else method(*params)
        except GameError as error:
            answer = [type(error).__name__, error.code]
        yield [call, params], answer


def converse(lines, before=()):
    """What the board says after each line. An `rgb` step marks where one answer ends."""
    steps = [step for line in lines for step in ("send:" + line, "rgb")]
    output = connect4("run", "--seed", "1", *before, "send:log off", "rgb", *steps).stdout
    return zip(lines, re.split(r"(?m)^rgb .*\n", output)[1:], strict=False)


def json_rpc():
    requests = [
        json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
        for id, (method, params) in enumerate(GAME_CALLS + HOST_CALLS)
    ]
    for request, said in converse(requests + ODD_REQUESTS):
        messages = [json.loads(line) for line in said.split("\n") if line.startswith("{")]
        for message in messages:
            message.get("error", {}).pop("message", None)  # the wording is free
        known = (None, "game", "settings", "frame")  # later releases may add notifications
        yield request, [message for message in messages if message.get("method") in known]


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
            finally:
                server.terminate()


def _requests(client):
    while client.get("/totals").status_code == 503:
        pass
    id = ""
    for method, path, body in REQUESTS:
        response = client.request(method, path.replace("ID", id), json=body)
        id = response.json()["id"] if response.status_code == 201 else id
        text = re.sub(r'"(id|detail)": ?"(\\.|[^"])*"', r'"\1":"text"', response.text)
        text = re.sub(r'"lastUpdate": ?\d+', '"lastUpdate":1', text)
        yield [method, path, body], [response.status_code, json.loads(text)]


def command_line():
    for line, typed in COMMAND_LINES:
        done = connect4(*line.split(), typed=typed)
        lines = [said for said in done.stdout.splitlines() if not re.match(r"\d+\.\d{3} ", said)]
        # The count of nodes is there, but falls or rises with the search.
        yield [line, typed], [done.returncode, [re.sub(r" \d+$", " N", s) for s in lines]]


SURFACES = (python_api, json_rpc, console, rest, command_line)

if __name__ == "__main__":
    parts = [
        f'"{surface.__name__}": [\n' + ",\n".join(json.dumps(pair) for pair in surface()) + "\n]"
        for surface in SURFACES
    ]
    print("{" + ",\n".join(parts) + "}")
