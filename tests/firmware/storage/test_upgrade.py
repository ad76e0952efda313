"""What each release stored, and the flash's budget."""

import json
import random
import shutil
import zlib

import pytest

from firmware.storage import upgrade
from tests.player import DATA

pytest.importorskip("littlefs")

from connect4.install import filesystem
from tools.stress import limits
from tools.stress.littlefs_flash import BLOCK, Chip, Firmware, settle
from tools.stress.power_cuts import snapshot

PICO_W_BLOCKS = 212
BOOKS_BYTES = 300 * 1024


def version_1(value):
    body = json.dumps(value).encode()
    return b"connect4 1 %08x\n%s" % (zlib.crc32(body), body)


def stored_game(id, number=0, level=None):
    status = "stopped" if number else "playing"
    players = [2 if level else 0, level]
    return version_1([id, ["A", "B"], "red", 7, 6, "0306", status, *players, 1, 2, 99, number])


def chip_with(files, blocks=352):
    return Chip(filesystem.pack(files, blocks * BLOCK))


def test_what_the_first_release_stored_opens_whole(boards, tmp_path):
    board = boards(flash=shutil.copytree(DATA / "flash_v1", tmp_path / "flash"))
    for _ in ("moved", "and opened again"):
        knob = board.call("get_state", "knob")
        assert (knob["level"], knob["cols"], knob["move_count"]) == ("easy", 6, 2)
        assert board.call("get_state", "tea time")["players"][0]["name"] == "Zoë"
        assert board.call("get_past_game", 1)["moves"] == [0, 1, 0, 1, 0, 1, 0]
        assert board.call("get_totals")[0]["result"] == "yellow_won"
        assert "a bug inside a move" in board.ask("crash")
        board.cut()
    assert "warning" not in board.log()
    assert board.log().count("moving the saved games") == 1


def test_what_version_2_stored_opens_whole(boards, tmp_path):
    board = boards(flash=shutil.copytree(DATA / "flash_v2", tmp_path / "flash"))
    knob = board.call("get_state", "knob")
    assert (knob["level"], knob["strength"], knob["move_count"]) == ("auto", 28, 2)
    assert board.call("get_state", "tea time")["given_moves"] == 3
    assert board.call("get_past_game", 1)["moves"] == [0, 1, 0, 1, 0, 1, 0]
    assert board.call("get_totals")[0]["result"] == "person_won"
    progress = board.call("get_progress")
    assert (progress["strength"], progress["puzzles"]["solved"]) == (28, 1)
    assert board.setting("palette") == "colour_blind"
    assert "warning" not in board.log()


def test_a_cut_anywhere_in_the_upgrade_loses_and_doubles_nothing():
    files = {f"/history/{n:08d}-0000": stored_game(f"p{n}", n) for n in range(1004, 1012)}
    files |= {f"/games/{n}": stored_game(f"a{n}") for n in (9, 10)}
    files |= {"/games/3": stored_game("p1011", 1011), "/games/4": stored_game("p1012", 1012)}
    files["/totals.0"] = version_1([1010, {"": {"stopped": 1010}}])
    chip, images, chance = chip_with(files, 40), [], random.Random(1)
    chip.before_change = lambda at, data: images.append(chip.torn(at, data, chance))
    firmware = Firmware()
    games = firmware.boot(chip)
    whole = snapshot(games)
    ids = [game["id"] for page in (0, 1) for game in games.list_games(page)["games"]]
    assert ids == ["a10", "a9", *(f"p{n}" for n in range(1012, 1003, -1))]
    assert games.get_totals()[0]["games"] == 1012
    assert all(path.startswith("/saved/") for path in firmware.files())
    assert len(images) > 30
    for image in images:
        assert snapshot(firmware.boot(Chip(image))) == whole


def test_more_active_games_than_the_limit_all_open():
    games = Firmware().boot(chip_with({f"/games/{n}": stored_game(str(n)) for n in range(1, 38)}))
    assert games.list_games()["total"] == 37


def test_a_game_of_an_unknown_level_is_listed_counted_and_played(boards, tmp_path):
    files = {
        "games/1": stored_game("knob", 0, "wizard"),
        "totals.1": version_1([1, {"wizard": {"stopped": 1}}]),
    }
    files["history/00000001-0000"] = stored_game("old", 1, "wizard")
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    board = boards(flash=tmp_path)
    assert [game["level"] for game in board.call("list_games")["games"]] == ["wizard"] * 2
    assert board.call("get_totals")[0]["level"] == "wizard"
    board.press()
    board.play("1")
    assert len(board.moves()) == 4
    while board.state == "play":
        board.play(next(col for col in "1726354" if board.moves().count(col) < 6))
        board.wait(700)
    board.wait(1100)
    board.choose("game over: again")
    assert (board.state, board.call("get_state", "knob")["level"]) == ("play", "auto")
    assert "warning" not in board.log() and "error" not in board.log()


def test_a_pico_w_holds_300_kib_of_books_and_all_that_the_limits_allow():
    files = {"/book.bin": bytes(BOOKS_BYTES)}
    firmware = Firmware()
    games = firmware.boot(chip_with(files | {"/settings.json": bytes(8192)}, PICO_W_BLOCKS))
    limits.fill(firmware, games, 210, 32)
    games.play(games.offer(7, 6), 3)
    assert (games.list_games()["total"], firmware.warnings) == (233, [])


def test_on_a_full_flash_the_oldest_games_make_room_and_the_log_says_so():
    firmware, chip = Firmware(), Chip(blocks=38)
    games = firmware.boot(chip, format=True)
    limits.fill(firmware, games, 150, 12)
    games.play(games.offer(7, 6), 3)
    settle(games)

    def write_settings():
        with firmware.open("/settings.json", "wb") as file:
            file.write(bytes(8000))

    firmware.store.with_room(write_settings)
    assert all("the flash is full: the history keeps" in line for line in firmware.warnings)
    games = firmware.boot(chip)
    past = games.list_games(0, "past")
    assert 10 < past["total"] < 150 and past["games"][0]["number"] == 150
    assert (games.list_games(0, "active")["total"], games.get_totals()[0]["games"]) == (13, 150)


def test_version_2s_progress_becomes_the_first_players_and_its_names_keep_their_strength():
    emile = zlib.crc32("Émile".encode()).to_bytes(4, "big")
    records = (b"knob" + bytes((61, 8)) + emile + bytes((44, 5))).hex()
    match = ["auto", 7, 6, "red", 3, 1]
    old = [9, 4, 2, 6, 1, "05" + "00" * 39, records, 0, 1, 17, match]
    progress = upgrade.progress(upgrade.progress(old).fields())
    (cat,) = progress.players()
    assert (cat.record, cat.streak, cat.levels_beaten()) == ((61, 2), 2, ["beginner", "easy"])
    assert (cat.solved_count(), cat.next_puzzle(), progress.match[:6]) == (2, 17, match)
    assert progress.record("Émile") == (44, -1)
