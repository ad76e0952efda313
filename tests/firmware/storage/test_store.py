import errno
import shutil
import zlib

import pytest

from tests.player import YELLOW_WINS, Refused

AWKWARD = [
    "../../main.py",
    "/",
    "a\nb\r",
    '{"x"',
    "\x00\x03\x1b[2J",
    "é😀\u2028",
    "😀" * 32,
    " ",
    "KNOB",
]


def active_file(slot, id):
    return f"saved/slots-{slot % 4}/open-{slot:08d}-{zlib.crc32(id.encode()) & 0xFFFF:04x}"


def start_games(board, *ids):
    for id in ids:
        board.call("create_game", id, "Ada", "red")
        board.call("join_game", id, "Bo", "yellow")
        board.call("drop_token", id, 1, 2)


def test_a_move_is_on_flash_before_its_disc_starts_to_fall(board):
    board.start_two_player_game()
    for count in range(1, 7):
        board.set_button(True)
        board.wait(80)
        board.set_button(False)
        board.wait_until(lambda: not any(board.pixel(3, 0)))
        board.cut()
        assert board.moves() == "4" * count
        board.press()


def test_a_cut_while_the_computer_thinks_resumes_at_the_same_level(boards):
    board = boards(settings={"level": "easy"})
    board.press()
    board.press()
    board.send("set level beginner")
    board.cut()
    assert board.log().endswith("menu: resume the game\n")
    assert board.moves() == "4"
    board.press()
    board.wait_until_ready()
    assert "computer: easy" in board.log()
    assert len(board.moves()) == 2


def test_a_cut_at_any_instant_of_the_last_move_counts_the_game_once_or_not_yet(boards, tmp_path):
    first = boards(flash=tmp_path / "before")
    first.start_two_player_game()
    first.play(YELLOW_WINS[:-1])
    seen = set()
    for ms in range(0, 120, 4):
        board = boards(flash=shutil.copytree(tmp_path / "before", tmp_path / str(ms)))
        board.type(b"move 1\r")
        board.wait(ms)
        board.cut()
        counted = sum(total["games"] for total in board.call("get_totals"))
        seen.add((board.moves(), counted, board.call("list_games")["total"]))
    assert seen == {(YELLOW_WINS[:-1], 0, 1), (YELLOW_WINS, 1, 1)}


def test_32_games_and_the_knobs_all_come_back(board):
    start_games(board, *map(str, range(32)))
    board.start_two_player_game()
    board.play("7")
    before = [board.call("list_games", page) for page in range(4)]
    board.cut()
    assert [board.call("list_games", page) for page in range(4)] == before
    assert before[0]["total"] == 33


@pytest.mark.parametrize("text", AWKWARD, ids=ascii)
def test_any_id_and_name_is_stored_whole_and_breaks_no_path_or_line(board, text):
    board.call("create_game", text, text, "red")
    assert list(board.files()) == [active_file(1, text)]
    board.call("stop_game", text)
    board.cut()
    state = board.call("get_state", text)
    assert (state["id"], state["players"][0]["name"]) == (text, text)
    assert len(board.ask("history").splitlines()) == 3
    assert all(line.isprintable() for line in board.log().split("\n"))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[:-5],
        lambda data: data.replace(b'"02"', b'"03"'),
        lambda data: b"\xff" * 5000,
    ],
)
def test_a_damaged_file_is_set_aside_and_named_and_the_rest_loads(board, spoil):
    start_games(board, "a", "b", "c")
    damaged = spoil(board.files()[name := active_file(2, "b")])
    board.path(name).write_bytes(damaged)
    board.cut()
    board.wait(500)
    assert f"/{name} is damaged" in board.log()
    assert board.files()[f"damaged/{name.replace('/', '-')}.1"] == damaged
    assert [game["id"] for game in board.call("list_games")["games"]] == ["c", "a"]


@pytest.mark.parametrize("game", ['7,6,"00010001000100"', '12,12,"00"'])
def test_a_knob_game_that_the_panel_cannot_continue_counts_as_damaged(board, game):
    body = f'["knob",["A","B"],"yellow",{game},"playing",0,null,0,0,null,0]'.encode()
    board.path("games").mkdir()
    board.path("games/1").write_bytes(b"connect4 1 %08x\n%s" % (zlib.crc32(body), body))
    board.cut()
    assert "/games/1 is damaged (not a game)" in board.log()


@pytest.mark.parametrize("strength", ["[]", '""', "101", "1.5"])
def test_a_game_with_an_impossible_strength_counts_as_damaged(board, strength):
    body = f'["g",["A","B"],"yellow",7,6,"00","playing",2,"auto",0,0,null,0,0,{strength}]'.encode()
    board.path(active_file(1, "g")).parent.mkdir(parents=True)
    board.path(active_file(1, "g")).write_bytes(b"connect4 2 %08x\n%s" % (zlib.crc32(body), body))
    board.cut()
    assert board.call("list_games")["total"] == 0
    assert "is damaged (not a game)" in board.log()


def test_files_of_a_newer_format_are_left_untouched(board):
    start_games(board, "a", "b")
    board.call("stop_game", "a")
    newer = {name: b"connect4 4 anything\nat all" for name in board.files()}
    for name, data in newer.items():
        board.path(name).write_bytes(data)
    board.cut()
    for id in "cde":
        start_games(board, id)
        board.call("stop_game", id)
    assert board.call("list_games")["games"][0]["id"] == "e"
    assert board.files().items() >= newer.items()
    assert f"/{active_file(2, 'b')} is from a newer firmware" in board.log()


@pytest.mark.parametrize(("fault", "word"), [(errno.ENOSPC, "full"), (errno.EIO, "failing")])
def test_play_goes_on_when_the_flash_fails_and_is_saved_once_it_works(board, fault, word):
    board.start_two_player_game()
    board.play("1")
    board.flash.fault = fault
    board.play(YELLOW_WINS[1:])
    assert "not being saved" in board.log()
    assert "the flash is " + word in board.log()
    assert "not saved" in board.ask("set level easy")
    board.press()
    board.flash.fault = None
    board.start_two_player_game()
    board.play("5")
    board.cut()
    assert board.moves() == "5"
    assert board.call("get_past_game", 1)["status"] == "won"


def test_an_idle_board_writes_only_to_record_a_time_out(boards):
    board = boards(settings={"demo_after_s": 15, "dark_after_min": 1})
    start_games(board, "a")
    writes = board.flash.writes
    board.chip.app.games.pass_time(24 * 3600 - 600)
    board.wait(595_000)
    assert board.flash.writes == writes
    board.wait(10_000)
    board.cut()
    assert board.call("get_state", "a")["status"] == "timed_out"


def test_a_ctrl_c_just_after_the_file_is_opened_leaves_the_game_whole(board):
    start_games(board, "a")
    builtins = board.chip._runtime._builtins
    real_open = builtins["open"]

    def interrupted_write(data):
        raise KeyboardInterrupt

    def open_then_interrupt(path, mode):
        file = real_open(path, mode)
        file.write = interrupted_write
        return file

    builtins["open"] = open_then_interrupt
    board.send("move 1 a")
    assert board.chip.at_repl
    board.cut()
    assert board.moves("a") == "3"


def test_a_failing_flash_holds_only_a_few_games_and_says_so_until_it_works(board):
    start_games(board, *"abcdefg")
    board.call("watch")
    board.flash.fault = errno.EIO
    for id in "abcdef":
        board.call("drop_token", id, 2, 0)
    with pytest.raises(Refused, match="the flash is failing") as refusal:
        board.call("drop_token", "g", 2, 0)
    assert (refusal.value.name, board.moves("g")) == ("NotSaved", "3")
    assert '"method":"status","params":{"version"' in board.log()
    board.flash.fault = None
    board.wait(7000)
    assert board.call("get_status")["unsaved"] is None
    board.cut()
    assert [board.moves(id) for id in "afg"] == ["31", "31", "3"]


def test_undoing_the_only_move_leaves_a_game_that_can_be_resumed(board):
    board.start_two_player_game()
    board.play("4")
    board.hold()
    board.choose("pause: undo")
    board.wait(200)
    board.cut()
    assert board.log().endswith("menu: resume the game\n")
    assert board.top_row().upper() == "...Y...."
    board.press()
    board.play("1")
    assert (board.moves(), board.call("get_totals")) == ("1", [])


@pytest.mark.parametrize("name", ["progress", "totals.1", "knob-00000001-3e28"])
def test_a_power_cut_in_a_files_very_first_save_is_no_damage(board, name):
    board.path("saved").mkdir(exist_ok=True)
    board.path("saved/" + name).touch()
    board.cut()
    assert board.call("get_progress")["strength"] == 25
    assert "warning" not in board.log()
    assert not board.path("damaged").exists()


def test_a_game_that_an_earlier_release_stored_goes_on_in_its_own_file(board):
    start_games(board, "a")
    name = active_file(1, "a")
    old_name = name.replace("slots-1/", "")
    board.path(name).rename(board.path(old_name))
    board.cut()
    board.call("drop_token", "a", 2, 0)
    board.cut()
    assert (board.moves("a"), list(board.files())) == ("31", [old_name])
    board.call("stop_game", "a")
    board.cut()
    assert board.call("list_games")["total"] == 1
    assert old_name not in board.files()


def test_progress_that_the_flash_refused_is_saved_once_it_works(board):
    board.flash.fault = errno.EIO
    store = board.chip.app.parts.store
    store.progress().player().note_solved(3)
    store.save_progress()
    board.flash.fault = None
    board.wait(7000)
    board.cut()
    assert board.call("get_puzzle", 3)["solved"]
