"""A flash with one of everything that a release can store, and what that release read from it.

To record one in tests/data, as a folder, a backup of it and the answers:

    python -m tests.compat.flashes flash_vN_COMMIT
"""

import json
import sys

from connect4.analysis import reply
from connect4.install import archive
from tests.compat.questions import NAME, columns
from tests.player import DATA, YELLOW_WINS, Player

AUTO_PLAYERS = ("Ada", "Zoë", NAME)
PUZZLES = (0, 1, 9, 29)


def _play_out(board, id, level):
    """The person plays as that level would."""
    while (state := board.call("get_state", id))["status"] == "playing":
        if not state["players"][state["turn"] - 1]["computer"]:
            column = reply(state["moves"], state["cols"], state["rows"], level, seed=1)
            board.call("drop_token", id, state["turn"], column)
        board.wait(1000)


def _drop(board, id, moves):
    for column in columns(moves):
        board.call("drop_token", id, board.call("get_state", id)["turn"], column)


def _knob_game(board, level):
    board.call("set_settings", {"level": level})
    board.cut()
    board.start_computer_game()


def fill(board):
    board.call("set_settings", {"starter": "alternate", "palette": "colour_blind"})
    board.call("create_game", "forgotten", "Di", "red")
    board.wait(25 * 3600 * 1000)
    board.cut()
    for level in ("beginner", "easy", "auto", "auto"):
        _knob_game(board, level)
        _play_out(board, "knob", "hard")
    board.call("set_time", 1_700_000_000_000)
    for name, level in zip(AUTO_PLAYERS * 2, ("hard", "beginner", "hard", "hard"), strict=False):
        id = f"auto {board.call('list_games')['total']}"
        board.call("start_game", id, [name, "It"], 6, 7, "auto")
        _play_out(board, id, level)
    board.call("start_game", "lost", ["It", "Bo"], 5, 6, "perfect", 1, None, "red")
    _play_out(board, "lost", "beginner")
    for id, size, moves in (("won", (6, 7), YELLOW_WINS), ("drawn", (4, 4), "1234123421432143")):
        board.call("start_game", id, ["Ada", NAME], *size)
        _drop(board, id, moves)
    for id in ("helped and stopped", "helped"):
        board.call("start_game", id, ["Ada", "Bo"], 6, 7, None, 2, columns("4455"))
        _drop(board, id, "36")
        for call in ("undo", "hint", "hint"):
            board.call(call, id)
    for id in ("wide and stopped", NAME):
        board.call("start_game", id, [NAME, "x" * 32], 12, 12, None, 2, [11, 10, 0])
    for id in ("helped and stopped", "wide and stopped"):
        board.call("stop_game", id)
    board.call("create_game", "waiting", "Cy", "red", 5, 9)
    for index in PUZZLES:
        moves = board.call("get_puzzle", index)["moves"]
        board.call("answer_puzzle", index, [reply(moves, 7, 6, "easy")])
    _knob_game(board, "auto")
    board.send("drill move")
    board.play("4")
    board.play("4")


def answers(board):
    """All that a program can read of what is stored."""
    listed = [board.call("list_games", page) for page in range(board.call("list_games")["pages"])]
    games = [game for page in listed for game in page["games"]]
    return {
        "list": listed,
        "active": [board.call("get_state", game["id"]) for game in games if not game["number"]],
        "past": [board.call("get_past_game", game["number"]) for game in games if game["number"]],
        "totals": board.call("get_totals"),
        "progress": [board.call("get_progress", name) for name in (None, *AUTO_PLAYERS)],
        "solved": [board.call("get_puzzle", index)["solved"] for index in (*PUZZLES, 2, 8)],
        "settings": board.call("get_settings")["values"],
    }


if __name__ == "__main__":
    folder = DATA / sys.argv[1]
    folder.mkdir()
    with Player(flash=folder) as board:
        fill(board)
        board.cut()
        parts = [f'"{key}": {json.dumps(value)}' for key, value in answers(board).items()]
        folder.with_suffix(".json").write_text("{" + ",\n".join(parts) + "}\n")
        files = {"/" + path: data for path, data in sorted(board.files().items())}
        archive.write(folder.with_suffix(".zip"), files)
