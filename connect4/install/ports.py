"""Finding the board's serial port and opening it, or saying why not."""

import argparse
import errno
import os
from glob import glob

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial.tools import list_ports

from connect4.install.errors import InstallError

RASPBERRY_PI, ADAFRUIT = 0x2E8A, 0x239A  # USB vendors; CircuitPython uses the second
MICROPYTHON = (RASPBERRY_PI, 0x0005)

GET_MICROPYTHON = (
    "Hold BOOTSEL while you plug the Pico in, and drag MicroPython's UF2 from "
    "https://micropython.org/download/?port=rp2 onto the drive that appears. Then run this again."
)
NAME_THE_PORT = "PORT=... with make, else --port ..."


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", help="the board's serial port (else the one Pico is found)")


def bootloader_drives() -> list[str]:
    """The drives of boards that wait for a UF2, as a new Pico does."""
    unix = ("/Volumes/RP*/", "/media/*/RP*/", "/run/media/*/RP*/")
    places = [f"{letter}:/" for letter in "DEFGHIJKLMNOPQRSTUVWXYZ"] if os.name == "nt" else unix
    return [os.path.dirname(found) for place in places for found in glob(place + "INFO_UF2.TXT")]


def find() -> str:
    """The port of the one Pico with MicroPython. Nothing is sent to any other device."""
    ports = sorted(list_ports.comports())
    picos = [port.device for port in ports if (port.vid, port.pid) == MICROPYTHON]
    if len(picos) == 1:
        return picos[0]
    if picos:
        raise InstallError(
            f"Found {len(picos)} boards: {', '.join(picos)}. "
            f"Unplug the others, or name one: {NAME_THE_PORT}"
        )
    if drives := bootloader_drives():
        raise InstallError(
            f"The board at {drives[0]} is not running MicroPython. {GET_MICROPYTHON}"
        )
    if others := [port.device for port in ports if port.vid in (RASPBERRY_PI, ADAFRUIT)]:
        raise InstallError(
            f"The board on {others[0]} does not look like a Pico with MicroPython. "
            f"{GET_MICROPYTHON} If it does run MicroPython, name it: {NAME_THE_PORT}"
        )
    raise InstallError(
        "No board found. Plug the Pico in, with a cable that carries data and not only power. "
        f"If it is new, it needs MicroPython first. {GET_MICROPYTHON}"
    )


def _refusal(port: str, error: OSError) -> InstallError:
    # Windows reports a port in use as "access denied", and pyserial keeps only the words.
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return InstallError(
            f"{port} is busy. Close the program that has it open (Thonny, a serial monitor, "
            "mpremote) and run this again."
        )
    if error.errno in (errno.EACCES, errno.EPERM):
        return InstallError(
            f"No permission to open {port}. Join its group with `sudo usermod -aG dialout $USER` "
            "(on Arch, uucp), then log out and in again."
        )
    if error.errno == errno.ENOENT or "FileNotFoundError" in str(error):
        return InstallError(f"There is no port {port}. Leave it out to have the board found.")
    return InstallError(f"Cannot open {port} as a serial port: {error}")


def open_port(port: str) -> SerialTransport:
    try:
        return SerialTransport(port)
    except (TransportError, ValueError):
        pass
    try:  # mpremote drops the reason, so ask again
        serial.serial_for_url(port, exclusive=True).close()
    except OSError as error:
        raise _refusal(port, error) from None
    except ValueError as error:
        raise InstallError(f"{port} is not a serial port: {error}") from None
    raise InstallError(f"{port} was busy for a moment. Run this again.")
