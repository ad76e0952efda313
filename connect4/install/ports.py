"""Finding the board's serial port, and saying why it cannot be opened."""

import errno
import os
import time

import serial
from serial.tools import list_ports

from connect4.install import drive
from connect4.install.errors import InstallError

MICROPYTHON = (0x2E8A, 0x0005)  # USB vendor and product
# Raspberry Pi, Adafruit (and CircuitPython), Arduino, Pimoroni, Pololu, Seeed, SparkFun, pid.codes
_MAKERS = (0x2E8A, 0x239A, 0x2341, 0x16D0, 0x1FFB, 0x2886, 0x1B4F, 0x1209)
# Espressif, and the USB-to-serial chips of Silicon Labs, WCH, FTDI and Prolific
_NEVER_A_PICO = (0x303A, 0x10C4, 0x1A86, 0x0403, 0x067B)

HOLD_BOOTSEL = "Hold BOOTSEL while you plug the Pico in, and run `make flash` or `connect4 flash`."
_RETURN_S, _SETTLE_S = 90, 0.5
_SET_UP_S = 20  # for this long the system may keep a new port to itself


def present() -> set[str]:
    return {port.device for port in list_ports.comports()}


def exists(port: str) -> bool:
    return os.path.exists(port) or port.upper() in present() or "://" in port


def picos() -> list[str]:
    return sorted(p.device for p in list_ports.comports() if (p.vid, p.pid) == MICROPYTHON)


def require_free(port: str) -> None:
    try:
        serial.serial_for_url(port, exclusive=True).close()
    except (OSError, ValueError) as error:
        raise refusal(port, error) from None


def wait(named: str | None, others: set[str]) -> str:
    """The port of a board that is restarting, once it opens. It may come back under a new name."""
    deadline = time.monotonic() + _RETURN_S
    why = "The board did not come back after the copy. Unplug it, and plug it in again."
    while time.monotonic() < deadline:
        time.sleep(_SETTLE_S)
        new = [p.device for p in list_ports.comports() if p.vid in _MAKERS]
        for port in [named] if named and exists(named) else set(new) - others:
            try:
                require_free(port)
                return port
            except InstallError as refused:
                why, deadline = refused, min(deadline, time.monotonic() + _SET_UP_S)
    raise InstallError(f"{why} Then run the same command to finish.")


def find(name_it: str = "PORT={0} with make, else --port {0}") -> str:
    """The port of the one Pico with MicroPython. Nothing is sent to any other device.

    `name_it` tells the user how to name a port.
    """
    ports = sorted(port for port in list_ports.comports() if port.vid is not None)
    if len(found := picos()) == 1:
        return found[0]
    if found:
        raise InstallError(
            f"Found {len(found)} boards: {', '.join(found)}. "
            f"Unplug the others, or name one: {name_it.format(found[0])}"
        )
    if drives := drive.mounted():
        raise InstallError(
            f"The board at {drives[0].folder} is in BOOTSEL. Plug it in again without the button, "
            "or install the game with `make flash` or `connect4 flash`."
        )
    if others := [port.device for port in ports if port.vid in _MAKERS]:
        raise InstallError(
            f"The board on {others[0]} does not look like a Pico with MicroPython. If it is an "
            f"RP2040 or RP2350 that runs MicroPython, name it: {name_it.format(others[0])}\n"
            f"If it is a Pico with another program: {HOLD_BOOTSEL}"
        )
    if others := [port.device for port in ports if port.vid in _NEVER_A_PICO]:
        raise InstallError(
            f"Found {others[0]}, but this is not a Pico: it is an ESP32 or the like, or a serial "
            "adapter. The game needs a Raspberry Pi Pico or Pico 2. If one is plugged in too, "
            f"check that its cable carries data. If it is new: {HOLD_BOOTSEL}"
        )
    unknown = [f"If {p.device} is the board, name it: {name_it.format(p.device)}\n" for p in ports]
    raise InstallError(
        "No board found. Plug the Pico in, with a cable that carries data and not only power.\n"
        f"{''.join(unknown)}If it is new: {HOLD_BOOTSEL}"
    )


def refusal(port: str, error: Exception) -> InstallError:
    """Why a port did not open, from what pyserial raised."""
    code = getattr(error, "errno", None)
    # Windows reports a port in use as "access denied", and pyserial keeps only the words.
    if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return InstallError(
            f"{port} is busy. Close the program that has it open (Thonny, a serial monitor, "
            "mpremote, `connect4 web`)."
        )
    if code in (errno.EACCES, errno.EPERM):
        return InstallError(
            f"No permission to open {port}. Join its group with `sudo usermod -aG dialout $USER` "
            "(on Arch, uucp), then log out and in again."
        )
    if code == errno.ENOENT or "FileNotFoundError" in str(error):
        return InstallError(
            f"There is no port {port}: nothing is plugged in there. "
            "Leave the name out to have the board found."
        )
    return InstallError(f"Cannot open {port} as a serial port: {error}")
