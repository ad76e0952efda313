from firmware.game.position import Position
from firmware.game.rules import Grid


def test_the_time_counts_down_to_0_also_on_later_positions():
    readings = iter((900, 400, -5))
    start = Position(Grid(7, 6)).timed(lambda: next(readings))
    later = start.after(3).after(3)
    assert [start.time_left_ms, later.time_left_ms, later.time_left_ms] == [900, 400, 0]
    assert (str(start), str(later)) == ("", "44")
