"""The button at power-up. Apart from `knob`, so that it works without the encoder's library."""

from time import sleep_ms

from machine import Pin


def held_down(pin: int, ms: int) -> bool:
    """Whether the button is down now and stays so for `ms`. Returns at once when it is up."""
    button = Pin(pin, Pin.IN, Pin.PULL_UP)
    # A module's filter capacitor needs a moment to charge through the pull-up.
    sleep_ms(5)
    for _ in range(ms // 10):
        if button.value():
            return False
        sleep_ms(10)
    return True
