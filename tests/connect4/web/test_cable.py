"""The cable, on a port that writes as Windows does: no buffer, and half a request at a time-out."""

import threading

import pytest
import serial

from connect4.web import cable
from tests.connect4.web.rig import eventually


class Port:
    in_waiting = 0

    def __init__(self):
        self.heard, self.busy_s, self.has_room = b"", 0, threading.Event()
        self.is_open = False

    def open(self, *_, write_timeout, **options):
        self.write_timeout, self.is_open = write_timeout, True
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.is_open = False

    def read(self, size):
        threading.Event().wait(0.005)
        return b""

    def write(self, data):
        self.heard += data[:4]
        assert self.has_room.wait(5)
        if self.busy_s > self.write_timeout:
            raise serial.SerialTimeoutException("Write timeout")
        self.heard += data[4:]
        return len(data)

    def cancel_write(self):
        self.has_room.set()


@pytest.fixture
def line(monkeypatch):
    port, wire, losses = Port(), cable.SerialWire("COM3"), []
    monkeypatch.setattr(serial, "Serial", port.open)
    wire.open(print, losses.append)
    eventually(lambda: wire._outbox)
    yield port, wire, losses
    wire.close()


def send_two(port, wire, busy_s):
    port.busy_s = busy_s
    wire.send(b"the first\r")
    wire.send(b"the second\r")
    port.has_room.set()  # only now, so `send` has not waited for the board


def test_a_slow_board_gets_whole_requests_in_order(line):
    port, wire, losses = line
    send_two(port, wire, busy_s=2)
    eventually(lambda: port.heard == b"the first\rthe second\r")
    assert not losses


def test_half_a_request_is_an_error_and_nothing_is_sent_after_it(line):
    port, wire, losses = line
    send_two(port, wire, busy_s=60)
    eventually(lambda: losses == ["the board has stopped reading its port"])
    assert port.heard == b"the "
