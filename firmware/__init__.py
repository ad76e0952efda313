"""Connect Four for the Raspberry Pi Pico. Importing a module touches no hardware."""

VERSION = "2.0.0"

try:
    import micropython  # noqa: F401
except ImportError:
    from firmware import cpython

    cpython.stand_in()
