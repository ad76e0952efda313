import json

import pytest

from firmware.settings.options import OPTIONS
from tests.firmware.settings.disk import CLEAN, TYPED, WANTED, Disk


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.replace("level", "LEVEL").replace("hard", "Hard").encode(),
        CLEAN.replace("10", '"10"').replace("false", '"False"').encode(),
        CLEAN.replace("10", "10.0").encode(),
    ],
)
def test_every_way_of_writing_it_gives_the_same_board(boards, data):
    board, clean = boards(settings=data), boards(settings=CLEAN.encode())
    assert "level is hard" in clean.ask("settings")
    assert (board.ask("settings"), board.frame) == (clean.ask("settings"), clean.frame)
    board.send("set music on")
    board.cut()
    assert (board.setting("level"), board.setting("music")) == ("hard", "true")
    assert "warning" not in board.log()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('{"rows": 5,\n?! what\n"level": "hard"}', "line 2: expected a setting and its value"),
        ('{"brightness":\n"level": "hard"}', 'line 1: "brightness" must be'),
        ('{"brightness": 12,5, "level": "hard"}', '"brightness" must be'),
        ('{"rows": ' + '{"a":[' * 400 + "]}" * 400 + ', "level": "hard"}', '"rows" must be'),
        ('{"level": "hard", "brightnes": 5}', '"brightnes" is not a setting'),
        ('{"brightness": 101, "level": "hard"}', '"brightness" must be a whole number from 1 to'),
        ('{"brightness": true, "level": "hard"}', '"brightness" must be'),
        ('{"level": "hard", "pin_leds": 2}', "pin_a and pin_leds are both GP2"),
        ('{"level": "hard", "pin_leds": 0}', "the serial line uses GP0"),
        ('{"level": "easy", "Level": "hard"}', '"Level" is given twice'),
    ],
)
def test_a_fault_is_named_the_rest_is_used_and_nothing_typed_is_destroyed(boards, text, named):
    board = boards(settings=text.encode())
    (warning,) = [line for line in board.log().splitlines() if "warning" in line]
    assert "settings.json" in warning
    assert named in warning
    assert (board.setting("level"), board.setting("brightness")) == ("hard", "20")
    assert any(board.pixel(0, 1))
    assert board.files() == {"settings.json": text.encode()}
    board.send("set sound off")
    assert any(text[1:].encode() in data for data in board.files().values())
    board.cut()
    assert (board.setting("level"), board.setting("sound")) == ("hard", "false")


def test_a_change_leaves_the_owners_layout_as_it_was(boards):
    text = b'{\r\n\t"Brightness" : "10",\r\n\t"my note": [1, 2]\r\n}'
    board = boards(settings=text)
    board.send("set brightness 15")
    assert board.files()["settings.json"] == text.replace(b'"10"', b"15")


def test_every_setting_can_be_set_to_what_the_console_prints(board):
    printed = board.ask("settings")
    for line in printed.splitlines()[1:]:
        assert board.ask("set " + line.replace(" is ", " ")).splitlines()[1].startswith("ok")
    assert set(json.loads(board.files()["settings.json"])) == set(OPTIONS)
    board.cut()
    assert board.ask("settings") == printed


@pytest.mark.parametrize(
    "line", ["set pin_b 2", "set level god", "set nothing 1", "set", "set rows"]
)
def test_a_bad_set_is_refused_and_writes_nothing(board, line):
    assert "refused: " in board.ask(line)
    assert board.files() == {}


@pytest.mark.parametrize(
    "text", [json.dumps(WANTED), TYPED[0], '{"level": "hard", "snake": 1'.ljust(20_000)], ids=len
)
def test_a_memory_error_at_any_step_of_a_change_loses_nothing(text):
    for steps in range(1, 99):
        disk = Disk(text)
        disk.steps = steps
        disk.settings.put({"rows": 5})
        if disk.settings.save():
            break
        assert disk.text == text.encode()
        assert disk.settings.save()
        assert disk.load()[0] == WANTED | {"rows": 5}
    assert 3 < steps < 98


def test_a_file_that_was_edited_since_the_start_keeps_that_edit():
    disk = Disk('{"rows": 4}')
    disk.files["/settings.json"] = b'{"level": "hard", "rows": 4}'
    disk.update(rows=5)
    assert disk.text == b'{"level": "hard", "rows": 5}'


def test_a_change_clears_the_problem_that_it_mends():
    disk = Disk('{"rows": 9, "pin_leds": 2}')
    assert len(disk.settings.problems) == 2
    disk.update(rows=5, pin_leds=7)
    assert disk.settings.problems == []
