"""The Wokwi diagram is wired as the default settings expect."""

import json
import tomllib

from firmware.settings.options import OPTIONS
from host_sim.paths import ROOT

FOLDER = ROOT / "examples" / "wokwi"
DIAGRAM = json.loads((FOLDER / "diagram.json").read_text("utf-8"))
PARTS = {part["id"]: part for part in DIAGRAM["parts"]}
DEFAULTS = {key: option[0] for key, option in OPTIONS.items()}


def test_each_wire_goes_to_the_default_pin():
    # Wokwi numbers the Pico's grounds, as in GND.8.
    wires = [(start, end.split(".")[0]) for start, end, *_ in DIAGRAM["connections"]]
    assert wires == [
        ("panel:VDD", "pico:VBUS"),
        ("panel:DIN", f"pico:GP{DEFAULTS['pin_leds']}"),
        ("panel:VSS", "pico:GND"),
        ("knob:CLK", f"pico:GP{DEFAULTS['pin_a']}"),
        ("knob:DT", f"pico:GP{DEFAULTS['pin_b']}"),
        ("knob:SW", f"pico:GP{DEFAULTS['pin_button']}"),
        ("knob:GND", "pico:GND"),
        ("knob:VCC", "pico:3V3"),
        ("buzzer:2", f"pico:GP{DEFAULTS['pin_buzzer']}"),
        ("buzzer:1", "pico:GND"),
        ("$serialMonitor:RX", "pico:GP0"),
        ("$serialMonitor:TX", "pico:GP1"),
    ]
    assert set(PARTS) == {"pico", "panel", "knob", "buzzer"}


def test_the_panel_has_the_default_size_and_order():
    panel = PARTS["panel"]["attrs"]
    assert int(panel["cols"]) == DEFAULTS["panel_width"]
    assert int(panel["rows"]) == DEFAULTS["panel_height"]
    assert (panel["layout"] == "serpentine") == DEFAULTS["snake"]
    assert (DEFAULTS["first_led"], DEFAULTS["led_lines"]) == ("top_left", "rows")  # as in Wokwi


def test_it_boots_the_picos_image():
    project = tomllib.loads((FOLDER / "wokwi.toml").read_text("utf-8"))["wokwi"]
    assert (FOLDER / project["firmware"]).resolve() == ROOT / "dist" / "connect4-pico-new.uf2"
