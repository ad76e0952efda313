import pytest

from firmware.settings.options import OPTIONS, parse


@pytest.mark.parametrize(
    ("key", "raw"),
    [
        ("led_timing", "-400,-850,800,450"),
        ("led_timing", [400, -850, 800, 450]),
        ("led_timing", "4-00,850,800,450"),
        ("led_timing", "-800khz"),
        ("pin_a", "gp-5"),
        ("rows", "-5"),
        ("rows", "nan"),
        ("demo_after_s", "20 ms"),
        ("level", ["hard"]),
    ],
)
def test_a_value_with_no_plain_meaning_is_refused(key, raw):
    with pytest.raises(ValueError, match="must be"):
        parse(key, raw)


def test_a_nested_value_is_refused_without_recursion():
    nested = []
    for _ in range(100_000):
        nested = [nested]
    for key in OPTIONS:
        with pytest.raises(ValueError, match="must be"):
            parse(key, nested)


def test_the_usual_timing_suits_newer_leds(board):
    chain = board.chip._runtime.load("firmware.display.chain")
    assert chain.timing_ns({"led_timing": OPTIONS["led_timing"][0]}) == (350, 900, 800, 450)
