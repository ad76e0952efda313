"""The two emulated sets on which the targets must hold: the roomiest RP2040, and the tightest."""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

from connect4.install import program
from connect4.install.image import Image
from host_sim.wiring import Wiring
from tools.emulator import board as emulated
from tools.stress import limits

NAMES = ("pico", "pico-w")
# About a Pico W's on MicroPython 1.29.
HEAP_BYTES = 190_000
_BALLAST = b"import gc; ballast = bytearray(gc.mem_free() + gc.mem_alloc() - %d)\n" % HEAP_BYTES
_LARGE_PANEL = {"panel_width": 16, "panel_height": 16, "snake": True}


class Build(NamedTuple):
    title: str
    image: Image
    wiring: Wiring


def add_options(parser: argparse.ArgumentParser) -> None:
    emulated.add_options(parser)
    parser.add_argument("--image-w", type=Path, help="the Pico W's UF2 (else downloaded)")
    parser.add_argument("--board", choices=NAMES, help="only this one")


def in_smallest_heap(stock: Image, rotary: Path | None) -> Image:
    modules = program.frozen_sources(rotary)
    return program.with_frozen(stock, modules | {"boot.py": _BALLAST + modules["boot.py"]})


def at_all_limits(options: argparse.Namespace, settings: dict[str, Any]) -> list[Build]:
    builds = []
    for name in [options.board] if options.board else NAMES:
        if name == "pico":
            title, panel = "a Pico with 8x8", {}
            game = program.linked(emulated.stock_image(options.image), options.rotary)
        else:
            title, panel = f"a Pico W with 16x16, in {HEAP_BYTES:,} bytes", _LARGE_PANEL
            game = in_smallest_heap(emulated.stock_image(options.image_w, name), options.rotary)
        files = program.data_files() | limits.files()
        files["/settings.json"] = json.dumps(settings | panel).encode()
        builds.append(Build(title, game.with_files(files), Wiring(**panel)))
    return builds
