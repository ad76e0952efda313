"""Modules that first bots use and MicroPython lacks. Only a bot finds them under these names."""
