"""How the simulated parts are built and connected. The firmware's settings have to match."""

from dataclasses import dataclass, fields
from typing import Any

from host_sim.runtime import load_pure


@dataclass(frozen=True)
class Wiring:
    """Each field means what the setting of that name means."""

    first_led: str = "top_left"
    led_lines: str = "rows"
    snake: bool = False
    colour_order: str = "grb"
    led_timing: str = "800khz"
    knob_reverse: bool = False
    knob_half_step: bool = False
    knob_invert: bool = False
    pin_a: int = 2
    pin_b: int = 3
    pin_button: int = 4
    pin_leds: int = 6
    pin_buzzer: int | None = 15
    panel_width: int = 8
    panel_height: int = 8
    panel_chain: str = "none"
    led_map: str | None = None
    input: str = "encoder"
    button_type: str = "normally_open"
    knob_quarter_step: bool = False

    @classmethod
    def parse(cls, text: str) -> "Wiring":
        """From text such as `snake=true colour_order=rgb`. Raises ValueError."""
        options = load_pure("firmware.settings.options")
        known = [field.name for field in fields(cls)]
        values: dict[str, Any] = {}
        for item in text.split():
            key, _, value = item.partition("=")
            key = options.plain(key)
            if key not in known:
                raise ValueError(f"'{key}' is not one of {', '.join(known)}")
            try:
                values[key] = options.parse(key, value)
            except ValueError as error:
                raise ValueError(f"{key} {error}") from None
        wiring = cls(**values)
        if shared := options.shared_pin(vars(wiring)):
            raise ValueError(" and ".join(shared) + " are the same pin")
        if fault := options.shape_fault(vars(wiring)):
            raise ValueError(fault[0])
        return wiring
