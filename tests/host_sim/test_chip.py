"""The fakes are as unforgiving as the parts."""

import pytest


@pytest.fixture
def repl(board):
    board.type(b"\x03")
    board.wait(100)
    board.send("import asyncio, machine, time")
    return board


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("import typing", "ImportError"),
        ("asyncio.Queue", "AttributeError"),
        ("time.sleep_ms(0.5)", "TypeError"),
        ("time.ticks_add(2**30 - 1, 2)", "\n1\n"),
        ("machine.Pin(30)", "ValueError"),
        ("machine.Pin(9, machine.Pin.IN).value()", "\n0\n"),
        ("machine.WDT(timeout=8389)", "ValueError"),
    ],
)
def test_what_a_pico_lacks_or_refuses(repl, line, answer):
    assert answer in repl.ask(line)


def test_a_watchdog_left_running_resets_the_board_at_the_repl(repl):
    repl.send("w = machine.WDT(timeout=1000)")
    repl.wait(1000)
    assert repl.resets == 1


def test_a_file_changes_only_when_it_is_closed(repl):
    repl.send('f = open("/note", "wb"); f.write(b"text")')
    assert repl.files() == {"note": b""}
    repl.send("f.close()")
    assert repl.files() == {"note": b"text"}


def test_a_soft_interrupt_misses_what_happens_while_the_firmware_is_busy(repl):
    repl.send("from rotary_irq_rp2 import RotaryIRQ; soft = RotaryIRQ(2, 3, pull_up=True)")
    repl.turn(+2)
    repl.type(b"import gc; [gc.collect() for _ in range(50)] and None\r")
    repl.wait(20)
    repl.turn(+5, detent_ms=10)
    repl.wait(1000)
    assert "\n2\n" in repl.ask("soft.value()")
