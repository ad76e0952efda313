"""JSON on its way in and out."""

import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_sim.runtime import Runtime
from tests.strategies import CHARACTERS
from tools.unix import launch

runtime = Runtime({"json": json})
json_in, json_out = (runtime.load("firmware.system.json_" + way) for way in ("in", "out"))
SCALARS = st.none() | st.booleans() | st.integers() | st.text(CHARACTERS)
VALUES = st.recursive(
    SCALARS, lambda v: st.lists(v) | st.dictionaries(st.text(CHARACTERS), v), max_leaves=6
)
HALVES = [r'["\ud83d"]', r'["\ude00\ud83d"]', r'["\ud83dx\ude00"]', r'["\ud83d\u0041"]']
REQUEST = '{"jsonrpc":"2.0","id":%s,"method":"get_state","params":%s}'
HARD = [
    (REQUEST % (1, '{"a":' * 6 + "1" + "}" * 6), 1, -32602),
    (REQUEST % (2, "[" * 700 + "]" * 700), 2, -32600),
    (REQUEST % (3, "[" + '"",' * 450 + "1]"), 3, -32600),
    (REQUEST % (4, f"[{'9' * 41}]"), 4, 1),
    (REQUEST % ("9" * 41, '["x"]'), int("9" * 41), 2),
    (REQUEST % ("1e999", '["x"]'), None, -32600),
    (REQUEST % (5, f'["{"x" * 1600}"]'), 5, -32700),
    ("[" + REQUEST % ('"six"', '["x"]') + "]", "six", -32600),
    ("[]", None, -32600),
]


def typed(line):
    return [f"type:{line[at : at + 200]}" for at in range(0, len(line), 200)] + ["send:"]


@given(VALUES, st.booleans())
def test_any_value_is_read_back(value, escaped):
    assert json_in.parse(json.dumps([value], ensure_ascii=escaped).encode()) == [value]


@pytest.mark.parametrize("text", HALVES)
def test_half_a_character_is_refused(text):
    with pytest.raises(ValueError):
        json_in.parse(text.encode())


def test_a_generator_goes_out_as_a_list_item_by_item():
    for count in range(3):
        fields = {"a": "x,", "b": ({"n": n} for n in range(count)), "c": [1]}
        pieces = list(json_out.pieces(fields))
        assert json.loads("".join(pieces)) == fields | {"b": [{"n": n} for n in range(count)]}
        assert len(pieces) == count + 1


def test_every_hard_request_gets_an_error_with_its_id(micropython, program, tmp_path):
    steps = [s for line, _, _ in HARD for s in typed(line)]
    output = launch.run(micropython, program, tmp_path / "flash", "steps", *steps)
    answers = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    assert [(one["id"], one["error"]["code"]) for one in answers] == [case[1:] for case in HARD]


def test_no_character_that_controls_or_reorders_a_line_goes_out_raw():
    text = "é😀ا’" + "".join(map(chr, [*range(0x7F, 0x2100), 0xFEFF, 0xFFFA, 0xE0041]))
    sent = json_out.visible(text).decode()
    assert json.loads(f'"{sent}"') == text
    assert sent.startswith("é😀ا’")
    raw = {char for char in sent if unicodedata.category(char) in ("Cc", "Cf", "Zl", "Zp")}
    assert {unicodedata.name(char).split()[0] for char in raw} == {"ARABIC", "SYRIAC"}
