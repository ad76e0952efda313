# Freezes the game into a MicroPython that you build yourself: see docs/linker.md.
# ruff: noqa: F821
import os

include("$(PORT_DIR)/boards/manifest.py")  # asyncio and neopixel

package("firmware", base_path="../..")
module("boot.py", base_path="../..")
module("main.py", base_path="../..")

# The folder of micropython-rotary, by its whole path.
module("rotary.py", base_path=os.environ["ROTARY"])
module("rotary_irq_rp2.py", base_path=os.environ["ROTARY"])
