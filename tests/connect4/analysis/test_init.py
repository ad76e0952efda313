import doctest
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from connect4 import analysis
from connect4.analysis import Position, analyse, match, reply, review
from connect4.engine.search import finish
from host_sim.paths import ROOT

MANUAL = ROOT / "docs" / "analysis.md"


def test_the_manuals_example_runs():
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted) == (0, 4)


def test_the_manuals_json_is_what_the_calls_give():
    shown = re.findall(r"\$ connect4 (\w+) --json (\d+)\n(.*)", MANUAL.read_text("utf-8"))
    assert [call for call, _, _ in shown] == ["analyse", "review"]
    for call, moves, line in shown:
        assert getattr(analysis, call)(moves) == json.loads(line)


def test_a_position_is_left_as_it_was():
    start = Position([0, 1, 0, 1, 0, 1], 5, 4)
    won = start.after(0)
    assert (str(start), start.turn, start.playable) == ("121212", 1, [0, 1, 2, 3, 4])
    assert (won.winner, won.over, won.playable, won.board[0]) == (1, True, [], [1, 0, 0, 0, 0])


def test_best_takes_a_four_before_a_slower_win():
    assert analyse("747475")["best"] == 6


def test_in_a_lost_position_best_still_blocks():
    found = analyse("71717")
    assert found["best"] == 6


def test_a_reply_is_the_boards_own_in_any_thread(fast):
    def own(seed):
        fast.start_move(bytes([3]), 7, 6, "medium", seed)
        return finish(fast).column

    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda seed: reply([3], 7, 6, "medium", seed), range(12)))
    assert replies == list(map(own, range(12))) and len(set(replies)) > 1


def test_a_match_takes_turns_to_begin_and_counts_for_the_player():
    found = match(lambda position: 0, lambda position: 1, games=3)
    assert found == {
        "wins": 2,
        "draws": 0,
        "losses": 1,
        "games": ["1212121", "2121212", "1212121"],
    }


def test_a_full_board_is_a_draw():
    drawn = [int(digit) - 1 for digit in "1234123421432143"]

    def follow(position):
        return drawn[len(position.moves)]

    assert match(follow, follow, 2, 4, 4)["draws"] == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: analyse([3, -1]), "move 2 cannot be played: no such column"),
        (lambda: analyse([3, "4"]), "move 2 is '4'"),
        (lambda: analyse(4453), "a move string or a list"),
        (lambda: analyse("1212121"), "the game is over"),
        (lambda: review("4", 8, 6), "not 8x6"),
        (lambda: review("4", max_nodes=0), "max_nodes"),
        (lambda: match("easy", "genius"), "no level 'genius'"),
        (lambda: match("easy", "easy", 0), "games"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
