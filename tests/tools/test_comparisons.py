"""The checks that need a real image or library must be able to fail."""

import pytest

from connect4.install.errors import InstallError
from host_sim.chip import LIBRARIES
from host_sim.parts import DARK
from tools.emulator import compare, shim_check


def lit(pixel, red):
    return (*DARK[:pixel], (red, 0, 0), *DARK[pixel + 1 :])


def difference(simulated, emulated):
    return compare.difference(compare.pictures(simulated), compare.pictures(emulated))


FALL = [lit(3, 51), lit(19, 51), lit(27, 51)]


def test_a_pulse_may_be_caught_at_other_instants():
    one, other = ([lit(3, red) for red in reds] for reds in ((51, 40, 13, 30), (51, 42, 15)))
    assert difference(one + FALL[1:], other + FALL[1:]) is None


@pytest.mark.parametrize(
    ("emulated", "message"),
    [
        ([FALL[0], FALL[2]], "Picture 2 differs"),
        (FALL[:2], "One showed 3, the other 2"),
        ([*FALL[:2], lit(27, 50)], "x=3 y=3 R: (51, 51) against (50, 50)"),
        ([*FALL, lit(27, 20)], "x=3 y=3 R: (51, 51) against (20, 51)"),
    ],
)
def test_any_other_difference_is_shown(emulated, message):
    assert message in difference(FALL, emulated)


@pytest.mark.parametrize(
    ("name", "trace", "old", "new"),
    [
        ("neopixel", shim_check.strip_trace, "400, 850", "350, 850"),
        ("neopixel", shim_check.strip_trace, "pin.init(pin.OUT)", "pass"),
        ("rotary_irq_rp2", shim_check.knob_trace, "-1 if reverse else 1", "1 if reverse else -1"),
    ],
)
def test_a_library_that_acts_otherwise_fails_the_shim_check(tmp_path, name, trace, old, new):
    other = tmp_path / "other.py"
    other.write_text(LIBRARIES[name].read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InstallError, match="They differ"):
        shim_check.hold_against({name: other}, trace)


def test_a_library_that_acts_the_same_passes():
    assert shim_check.hold_against(LIBRARIES, shim_check.strip_trace) == 17
    assert shim_check.hold_against(LIBRARIES, shim_check.game_trace) > 50
