"""Connect Four for the Raspberry Pi Pico. Importing a module touches no hardware."""

VERSION = "1.2.0"
