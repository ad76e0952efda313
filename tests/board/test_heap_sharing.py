"""Rare code comes and goes, and running out of heap always ends somewhere.

The simulator has no heap, so these tests raise the MemoryErrors and set the free bytes themselves.
"""

import json
from types import SimpleNamespace

import pytest

from tests.player import HARD_TO_PROVE, YELLOW_WINS, Refused


def loaded(board):
    return {name[9:] for name in board.chip._runtime.modules if name.startswith("firmware.")}


def module(board, name):
    return board.chip._runtime.modules["firmware." + name]


def out_of_heap(*arguments):
    raise MemoryError


def leave_free(board, size):
    loader = module(board, "system.loader")
    loader._is_small, loader.gc.mem_free = True, lambda: size


def start_review(board):
    moves = [int(digit) - 1 for digit in HARD_TO_PROVE + "33"]
    request = {"jsonrpc": "2.0", "id": "long", "method": "review", "params": [moves]}
    board.type(json.dumps(request).encode() + b"\r")
    board.wait(300)


def answers(board):
    return [json.loads(line) for line in board.log().splitlines() if '"id":"long"' in line]


def test_a_call_leaves_no_code_behind(board):
    board.wait(1100)
    before, seen = loaded(board), []
    board.chip._runtime.on_load = lambda name, _: seen.append(name)
    for line in ("games", "set music on", "timing", "review 44556"):
        board.send(line)
        assert loaded(board) == before
    assert len(set(seen)) > 5


def test_a_screen_holds_its_code_until_it_is_left(board):
    board.wait(1100)
    before = loaded(board)
    board.press(2200)
    icons = module(board, "display.icons")
    board.send("set music on")
    board.wait(1100)
    assert {"states.settings", "display.icons"} <= loaded(board)
    assert module(board, "display.icons") is icons
    assert "console.commands" not in loaded(board)
    board.press()
    assert (board.state, loaded(board)) == ("menu", before)


def test_a_job_holds_its_code_through_other_calls(board):
    start_review(board)
    review = module(board, "coach.review")
    board.type(b"timing\r")
    board.wait(1100)
    assert module(board, "coach.review") is review


def test_a_job_gives_way_to_a_screen_and_starts_again(board):
    start_review(board)
    leave_free(board, 5000)
    board.press(2200)
    assert board.state == "settings"
    assert "coach.review" not in loaded(board)
    leave_free(board, 50_000)
    board.wait(600)
    assert "coach.review" in loaded(board)
    assert answers(board) == []


def test_a_job_that_never_finds_room_is_refused(board):
    leave_free(board, 5000)
    start_review(board)
    board.wait(15_000)
    assert [answer["error"]["data"] for answer in answers(board)] == ["Busy"]


@pytest.mark.parametrize("where", ["import", "draw"])
def test_a_screen_that_cannot_be_had_is_given_up_for_the_menu(board, where):
    def spoil(name, loaded_module):
        if name == "firmware.states.settings" and where == "import":
            del board.chip._runtime.modules[name]
            raise MemoryError
        if name == "firmware.states.settings":
            loaded_module.Screen.draw = out_of_heap

    board.chip._runtime.on_load = spoil
    board.press(2200)
    board.wait(1000)
    assert (board.state, board.resets) == ("menu", 0)
    assert "the screen settings failed" in board.ask("crash")
    board.start_two_player_game()
    assert board.state == "play"


@pytest.mark.parametrize("call_ms, screen", [(1000, "settings"), (5000, "menu")])
def test_a_screen_that_does_not_fit_beside_a_call_waits_a_while_for_its_end(board, call_ms, screen):
    calls = board.chip.app.calls

    def spoil(name, _):
        if name == "firmware.states.settings" and calls.is_busy:
            del board.chip._runtime.modules[name]
            raise MemoryError

    board.set_button(True)
    board.wait(900)
    leave_free(board, 16_000)  # so that it is not loaded ahead
    board.chip._runtime.on_load, calls.is_busy = spoil, True
    board.wait(1100 + call_ms)
    calls.is_busy = False
    board.wait(300)
    assert board.state == screen
    assert ("crash.txt" in board.files()) == (screen == "menu")


def test_a_reply_that_cannot_be_had_is_given_up_for_a_weaker_one(boards):
    board = boards(settings={"level": "hard"})
    engine = board.chip.app.parts.questions.engine
    start_move = engine.start_move
    engine.start_move = lambda *job: out_of_heap() if job[3] == "hard" else start_move(*job)
    board.start_computer_game()
    board.play("4")
    assert (len(board.moves()), board.resets) == (2, 0)
    assert "task computer failed" in board.ask("crash")


def test_the_last_resort_is_a_restart_that_keeps_the_game(board):
    board.start_two_player_game()
    board.play(YELLOW_WINS[:4])
    board.chip.app.parts.panel.show = out_of_heap
    board.wait(5000)
    assert (board.resets, board.moves()) == (1, YELLOW_WINS[:4])
    assert "the heap kept running out" in board.ask("crash")


def test_a_fault_is_saved_as_soon_as_there_is_heap_for_that(board):
    board.wait(3000)
    builtins = board.chip._runtime._builtins
    real_open, builtins["open"] = builtins["open"], out_of_heap
    board.chip.app.faults.record(MemoryError("no gap"), "a test")
    board.wait(1000)
    builtins["open"] = real_open
    board.wait(300)
    assert b"MemoryError: no gap" in board.files()["crash.txt"]
    assert board.log().count("no gap") == 1


def test_a_request_that_there_is_no_heap_to_read_is_refused_as_busy(board):
    module(board, "system.json_in").json = SimpleNamespace(loads=read_only_short_json)
    with pytest.raises(Refused) as refusal:
        board.call("create_game", "😀" * 32, "😀" * 20, "red")
    assert refusal.value.name == "Busy"
    assert board.call("list_games")["total"] == 0


@pytest.mark.parametrize("step", ["bytearray", "is_text"])
def test_long_requests_that_find_no_gap_are_each_answered(board, step):
    setattr(module(board, "console.session"), step, out_of_heap)
    request = {"jsonrpc": "2.0", "id": "long", "method": "get_state", "params": ["g" * 200]}
    board.type((json.dumps(request).encode() + b"\r") * 3)
    board.wait(300)
    assert [answer["error"]["data"] for answer in answers(board)] == ["Busy"] * 3


def read_only_short_json(text):
    return out_of_heap() if len(text) > 200 else json.loads(text)


def test_settings_that_there_is_no_heap_to_save_are_saved_later(board):
    settings = board.chip.app.parts.settings
    with_room, settings.with_room = settings.with_room, out_of_heap
    assert "not saved yet" in board.ask("set level hard")
    settings.with_room = with_room
    board.wait(6000)
    board.cut()
    assert board.setting("level") == "hard"


def test_a_state_that_fits_no_gap_goes_out_in_pieces(board):
    def dumps(value, **options):
        text = json.dumps(value, **options)
        return out_of_heap() if len(text) > 400 else text

    board.call("watch")
    state = board.call("start_game", "big", ["Ada", "Bo"], 12, 12)
    module(board, "system.json_out").json = SimpleNamespace(dumps=dumps)
    assert board.call("get_state", "big") == state
    board.call("drop_token", "big", 1, 3)
    told = [json.loads(line) for line in board.log().splitlines() if '"method":"game"' in line]
    assert told[-1]["params"]["state"]["moves"] == [3]


def test_a_command_is_refused_while_the_screen_needs_the_heap(board):
    leave_free(board, 12_000)
    assert "refused: the board has no memory" in board.ask("version")
    leave_free(board, 14_000)
    assert "Connect Four" in board.ask("version")
    assert "refused: the board has no memory" in board.ask("history")
    leave_free(board, 16_000)
    assert "0 past games" in board.ask("history")


@pytest.mark.parametrize(
    "call",
    [
        ("list_games",),
        ("set_settings", {"music": True}),
        ("get_puzzle", 0),
        ("create_game", "😀" * 32, "😀" * 20, "red"),
    ],
)
def test_a_large_call_is_refused_while_the_screen_needs_the_heap(board, call):
    leave_free(board, 12_000)
    with pytest.raises(Refused) as refusal:
        board.call(*call)
    assert refusal.value.name == "Busy"
    board.call("start_game", "small", ["Ada", "Bo"])
    assert board.call("drop_token", "small", 1, 3) == "playing"
    leave_free(board, 14_000)
    assert board.call(*call)


def test_a_command_is_not_refused_for_the_heap_that_its_own_code_took(board):
    board.wait(1100)
    leave_free(board, 16_000)
    board.chip._runtime.on_load = lambda *_: leave_free(board, 8000)
    assert "ok: level is hard" in board.ask("set level hard")


def test_micropython_collects_by_itself_only_during_a_large_call_or_a_job(board):
    leave_free(board, 50_000)
    thresholds = []
    module(board, "system.loader").gc.threshold = thresholds.append
    board.call("watch", True)
    board.call("start_game", "small", ["Ada", "Bo"])
    assert set(thresholds) == {-1}
    board.call("list_games")
    assert thresholds[-2] > 0 > thresholds[-1]
    start_review(board)
    assert thresholds[-1] > 0
    board.send('{"jsonrpc":"2.0","method":"cancel","params":["long"]}')
    board.wait(100)
    assert thresholds[-1] == -1


def test_a_file_that_finds_no_gap_gets_the_reserve(board):
    board.call("start_game", "g", ["Ada", "Bo"])
    loader, builtins = module(board, "system.loader"), board.chip._runtime._builtins
    real_open = builtins["open"]
    builtins["open"] = lambda *given: out_of_heap() if loader._reserve else real_open(*given)
    assert loader._reserve and board.call("drop_token", "g", 1, 3) == "playing"
    board.cut()
    assert board.moves("g") == "4"
