"""The comparison needs a real image, so here it only shows that it can fail."""

import pytest

from host_sim.parts import DARK
from tools.emulator import compare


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
