"""The pulses that the LEDs read, for each value of the setting `led_timing`."""

# Newer WS2812Bs read a 0 that is high for more than 380 ns as a 1.
TIMINGS = {"800khz": "350,900,800,450", "400khz": "800,1700,1600,900"}


def timing_ns(value: str) -> tuple[int, ...]:
    """The high and low times of a 0 bit, then of a 1 bit."""
    return tuple(int(part) for part in TIMINGS.get(value, value).split(","))
