import zlib

import pytest

from tests.firmware.storage.test_store import start_games
from tests.player import YELLOW_WINS

CREATE_AND_STOP = (
    b'{"jsonrpc":"2.0","method":"create_game","params":["ID","Ada","red"]}\r'
    b'{"jsonrpc":"2.0","method":"stop_game","params":["ID"]}\r'
)


def test_the_history_shows_200_games_while_the_last_disc_is_still_falling(board):
    board.send("set demo_after_s never")
    for number in range(200):
        board.type(CREATE_AND_STOP.replace(b"ID", b"%d" % number))
    board.wait_until(lambda: b'"199": result' in board.serial)
    board.start_two_player_game()
    board.play(YELLOW_WINS[:-1])
    board.type(b"move 1\r")
    assert board.call("list_games")["total"] == 200


def test_damaged_totals_are_rebuilt(board):
    for id in "abc":
        start_games(board, id)
        board.call("stop_game", id)
    board.path("saved/totals.1").write_bytes(b"noise")
    board.cut()
    assert board.call("get_totals")[0]["games"] == 3


def test_a_damaged_past_game_costs_no_other_in_its_file(board):
    for id in "abc":
        start_games(board, id)
        board.call("stop_game", id)
    path = board.path("saved/history/0000000")
    for spoilt, left in ((b'["a"', "cb"), (b"\n00000002", "c")):
        path.write_bytes(path.read_bytes().replace(spoilt, spoilt[:-1] + b"?"))
        board.cut()
        assert [game["id"] for game in board.call("list_games")["games"]] == list(left)
    assert "game 1 in /saved/history/0000000 is damaged" in board.log()


def line(number, id, moves):
    body = (
        f'["{id}",["A","B"],"red",7,6,{moves},"stopped",0,null,0,0,null,{number},0,null]'.encode()
    )
    tag = zlib.crc32(id.encode()) & 0xFFFF
    return b"\n%08x%04x%04x%08x %s" % (number, tag, len(body), zlib.crc32(body), body)


def start_with(board, *lines):
    board.path("saved/history").mkdir(parents=True)
    board.path("saved/history/0000000").write_bytes(b"connect4 2" + b"".join(lines))
    board.cut()


def listed(board):
    return [(game["number"], game["id"]) for game in board.call("list_games")["games"]]


@pytest.mark.parametrize("moves", ["33", "[3]", "null"])
def test_moves_that_are_not_text_count_as_damage(board, moves):
    start_with(board, line(1, "a", '"33"'), line(2, "b", moves))
    assert listed(board) == [(1, "a")]
    assert board.moves("a") == "44"
    assert "game 2 in /saved/history/0000000 is damaged (not a game)" in board.log()


@pytest.mark.parametrize("first", ["a", "b"])
def test_two_games_with_one_number_both_open_and_are_counted_once(board, first):
    start_with(board, line(1, first, '"0"'), line(1, "b", '"1"'), line(2, "c", '"2"'))
    for _ in range(3):
        assert listed(board) == [(3, first), (2, "c"), (1, "b")]
        assert [board.call("get_past_game", n)["moves"] for n in (1, 2, 3)] == [[1], [2], [0]]
        assert board.call("get_totals")[0]["games"] == 3
        board.cut()
    assert "warning" not in board.log()


def test_a_line_that_stands_twice_is_one_game(board):
    start_with(board, line(1, "a", '"0"'), line(1, "a", '"0"'))
    assert listed(board) == [(1, "a")]


def test_a_repeated_number_is_found_wherever_it_stands(board):
    first, second = line(1, "a", '"0"') + line(2, "b", '"1"'), line(2, "c", '"2"')
    start_with(board, first, line(3, "d", '"3"'), second)
    assert listed(board) == [(4, "b"), (3, "d"), (2, "c"), (1, "a")]


def test_a_line_that_belongs_in_another_file_hides_none_after_it(board):
    start_with(board, line(1, "a", '"0"'), line(9, "b", '"1"'), line(2, "c", '"2"'))
    assert listed(board) == [(2, "c"), (1, "a")]
