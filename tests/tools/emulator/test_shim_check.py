"""The check needs the real libraries, so here it only shows that it can fail."""

import pytest

from connect4.install.errors import InstallError
from host_sim.chip import LIBRARIES
from tools.emulator import shim_check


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
