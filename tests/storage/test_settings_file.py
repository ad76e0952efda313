import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.storage.options import OPTIONS
from firmware.storage.strict_json import Reader

CLEAN = '{\n  "level": "hard",\n  "brightness": 10,\n  "snake": false\n}\n'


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
        ('{"level": "hard",\n"rows": 5\n"cols": 5}', "line 3: expected , or }"),
        ('{"level": "hard",}', "line 1: a comma too many before }"),
        ('{"level": "hard", "rows" 5}', "line 1: expected :"),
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
    assert any(text[:-1].encode() in data for data in board.files().values())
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


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**20), 10**20) | st.text() | st.floats(-1e30, 1e30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def read(data):
    return {member[0]: member[1] for member in Reader(data).members()}


@given(
    st.dictionaries(st.text(), JSON, max_size=4),
    st.booleans(),
    st.integers(0, 999),
    st.binary(max_size=2),
)
def test_the_reader_takes_what_json_is_and_nothing_else(value, ascii_only, at, noise):
    data = json.dumps(value, ensure_ascii=ascii_only).encode()
    assert read(data) == value
    at %= len(data)
    spoilt = data[:at] + noise + data[at + 1 :]
    try:
        found = read(spoilt)
    except ValueError as error:
        assert str(error).startswith("line ")
    else:
        assert found == json.loads(spoilt)
