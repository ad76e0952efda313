"""`from tools.install import image` is in programs written for the emulator, so it stays."""

from connect4.install import image

__all__ = ("image",)
