import errno
import os
import queue

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from connect4 import cli
from connect4.install import ports, remote
from connect4.install.errors import InstallError
from connect4.web.cable import SerialWire

MICROPYTHON, C_PROGRAM, MODEM = (0x2E8A, 0x0005), (0x2E8A, 0x000A), (0x1199, 0x9071)


@pytest.fixture
def usb(computer, monkeypatch):
    def plug_in(*identities):
        devices = [ListPortInfo(f"COM{number}") for number, _ in enumerate(identities, 1)]
        for device, identity in zip(devices, identities, strict=True):
            device.vid, device.pid = identity
        monkeypatch.setattr(ports.list_ports, "comports", lambda: devices)

    return plug_in


@pytest.fixture
def silent_port():
    if os.name == "nt":
        pytest.skip("needs a pseudo-terminal")
    near, far = os.openpty()
    yield os.ttyname(far)
    os.close(near)
    os.close(far)


def test_the_one_pico_is_found_among_other_devices(usb):
    usb(MODEM, MICROPYTHON, C_PROGRAM)
    assert ports.find() == "COM2"


@pytest.mark.parametrize(
    ("devices", "message"),
    [
        ([MODEM], "No board found. Plug the Pico in"),
        ([MICROPYTHON, MICROPYTHON], "Found 2 boards: COM1, COM2. Unplug the others, or name"),
        ([C_PROGRAM], "a Pico with another program: Hold BOOTSEL"),
        ([MODEM, (0x16D0, 0x08C7)], "name it: PORT=COM2 with make, else --port COM2"),
        ([MODEM], "If COM1 is the board, name it: PORT=COM1"),
        ([(0x303A, 0x4001)], "Found COM1, but this is not a Pico"),
        ([(0x10C4, 0xEA60)], "Found COM1, but this is not a Pico"),
        ([(None, None)], "power.\nIf it is new"),
        ([], "If it is new: Hold BOOTSEL"),
    ],
)
def test_flash_says_why_it_has_no_board(usb, capsys, devices, message):
    usb(*devices)
    assert cli.main(["flash"]) == 1
    assert message in capsys.readouterr().err


def test_a_board_that_comes_back_under_a_new_name_is_found(usb, silent_port, tmp_path):
    usb(MICROPYTHON, MICROPYTHON)
    ports.list_ports.comports()[1].device = silent_port
    assert ports.wait(str(tmp_path / "old_name"), others={"COM1"}) == silent_port


def test_a_board_that_stays_away_is_given_up(usb, silent_port, monkeypatch):
    usb(MICROPYTHON)
    ports.list_ports.comports()[0].device = silent_port
    monkeypatch.setattr(ports, "_RETURN_S", 0.05)
    with pytest.raises(InstallError, match="did not come back .* run the same command"):
        ports.wait(None, others={silent_port})


def test_a_board_that_comes_back_behind_a_closed_port_says_why(usb, silent_port, monkeypatch):
    monkeypatch.setattr(ports, "_SET_UP_S", 0.05)
    with serial.Serial(silent_port, exclusive=True):
        with pytest.raises(InstallError, match="is busy.* run the same command"):
            ports.wait(silent_port, others=set())


def test_a_port_that_another_program_holds_is_busy(silent_port):
    with serial.Serial(silent_port, exclusive=True):
        with pytest.raises(InstallError, match="is busy. Close the program"):
            ports.require_free(silent_port)


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((errno.EACCES, "could not open port"), "No permission .* usermod"),
        (("could not open port 'COM3': PermissionError(13, 'Access is denied.')",), "is busy"),
    ],
)
def test_the_systems_refusal_is_explained(monkeypatch, refusal, message):
    def refuse(*_, **__):
        raise serial.SerialException(*refusal)

    monkeypatch.setattr(serial, "serial_for_url", refuse)
    with pytest.raises(InstallError, match=message) as by_flash:
        ports.require_free("COM3")

    monkeypatch.setattr(serial, "Serial", refuse)
    wire, by_web = SerialWire("COM3"), queue.Queue()
    wire.open(print, by_web.put)
    try:
        assert by_web.get(timeout=30) == str(by_flash.value)
    finally:
        wire.close()


def test_a_mistyped_port_is_named(tmp_path):
    with pytest.raises(InstallError, match="There is no port .*ttyACM9"):
        ports.require_free(str(tmp_path / "ttyACM9"))


def test_a_port_that_never_answers_has_no_micropython(silent_port, monkeypatch):
    monkeypatch.setattr(remote, "_SILENCE_S", 0.05)
    with pytest.raises(InstallError, match="No MicroPython answers"), remote.connect(silent_port):
        pass
