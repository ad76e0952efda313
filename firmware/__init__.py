"""Connect Four for the Raspberry Pi Pico. Importing a module touches no hardware."""

VERSION = "2.0.0"
