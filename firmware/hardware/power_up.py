"""The button at power-up. Apart from `knob`, so that it works without the encoder's library."""

from time import sleep_ms

from machine import Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def why_skip(values: "dict[str, Any]", ms: int) -> str | None:
    """What to tell the owner if the button stays down for `ms`. Returns at once when it is up."""
    kind = values["button_type"]
    pull = Pin.PULL_DOWN if kind == "active_high" else Pin.PULL_UP
    button = Pin(values["pin_button"], Pin.IN, pull)
    # A module's filter capacitor needs a moment to charge through the pull-up.
    sleep_ms(5)
    for _ in range(ms // 10):
        if button.value() == (kind == "normally_open"):
            return None
        sleep_ms(10)
    cure = "normally_closed` (or active_high)" if kind == "normally_open" else "normally_open`"
    return (
        "The button was held at power-up, so the game is skipped. If nobody held it, the switch is "
        f"of another kind: type `app.run()`, then `set button_type {cure}, and power up again."
    )
