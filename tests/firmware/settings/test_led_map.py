import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware.settings import options
from firmware.settings.led_map import leds
from tests.firmware.settings.disk import Disk

SCATTERED = [spot * 37 % 256 for spot in range(256)]
ROWS = [SCATTERED[at : at + 16] for at in range(0, 256, 16)]
TEXT = ",".join(map(str, SCATTERED))
SIZE = {"panel_width": 16, "panel_height": 16}


@given(st.lists(st.integers(0, 20), min_size=1, unique=True), st.lists(st.integers(0, 20)))
def test_a_map_comes_back_from_its_text(numbers, gaps):
    for at in gaps:
        numbers.insert(at, -1)
    assert list(leds(options.parse("led_map", numbers))) == numbers
    assert options.parse("led_map", options.parse("led_map", numbers)) == options.parse(
        "led_map", numbers
    )


def test_runs_are_shortened():
    assert options.parse("led_map", "0 1 2, 5,4,3; -1, -1, 9") == "0-2,5-3,-1,-1,9"


@pytest.mark.parametrize(
    "raw",
    [
        "256",
        "-2",
        "1-",
        "1--3",
        "1 - 3",
        "1.5",
        "a",
        "-1",
        "0-255,-1",
        "3,3",
        [True],
        [1.0],
        {},
        0.5,
    ],
)
def test_a_map_with_no_plain_meaning_is_refused(raw):
    with pytest.raises(ValueError, match="must be"):
        options.parse("led_map", raw)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "typed",
    [
        json.dumps(SCATTERED),
        json.dumps(SCATTERED, indent=4),
        "[\n" + "".join(f"  {row}, // row {n}\n" for n, row in enumerate(ROWS)) + "]",
        json.dumps(", ".join(map(str, SCATTERED))),
        json.dumps([", ".join(map(str, row)) for row in ROWS]),
        TEXT,
    ],
    ids=range(6),
)
def test_a_map_of_256_is_read_and_rewritten_however_it_is_typed(typed, encoding):
    text = f'{{"panel_width": 16, "led_map": {typed},\n"panel_height": 16}}'
    disk = Disk(text.encode(encoding))
    assert disk.load() == (SIZE | {"led_map": TEXT}, [])
    disk.update(sound=False)
    assert typed in disk.text.decode()
    backwards = options.parse("led_map", SCATTERED[::-1])
    assert disk.update(led_map=backwards) is None
    assert disk.load() == (SIZE | {"led_map": backwards, "sound": False}, [])


def test_a_long_gap_does_not_hide_the_rest_of_a_map():
    found, (problem,) = Disk(json.dumps({"led_map": "0-63" + " " * 2000 + "64"})).load()
    assert found == {}
    assert "needs a led_map of 64, not 65" in problem
