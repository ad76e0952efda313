"""What rests on the real chip and interpreter, so that the simulator can only imitate it."""

from tools.emulator.board import EmulatedBoard
from tools.emulator.owner import Owner

_STOPPED = r"(?s)continues the game.*>>> "


def deaf_host(owner: Owner, board: EmulatedBoard) -> None:
    """a host that stops reading USB does not stall the knob"""
    board.host_reads(False)
    for _ in range(3):  # more than USB's buffer holds
        board.type(b"help\r")
        board.wait(300)
    for step, bars in ((1, "..Y.R..B"), (-1, "...Y...B")):
        board.turn(step, let_go=False)
        owner.wait_until(lambda bars=bars: owner.picture()[7] == bars, "the menu to follow", 50)
    if board.usb:
        owner.fail("The emulated host went on reading.")
    board.host_reads(True)
    owner.hear("this list")
    board.wait(1000)


def uart_console(owner: Owner, board: EmulatedBoard) -> None:
    """the console answers on UART0"""
    board.type(b"get rows\r", "uart")
    owner.wait_until(lambda: board.uart.endswith(b"rows is 6\r\n"), "an answer on UART0")


def editor(owner: Owner, board: EmulatedBoard) -> None:
    """after an editor's soft reset, `from main import app` starts the game"""
    board.type(b"\x03\x03")
    owner.hear(_STOPPED)
    board.type(b"\x01\x04")
    owner.hear(r"soft reboot\r\nraw REPL")
    board.type(b"\x02")
    owner.hear(">>> ")
    board.type(b"from main import app\r")
    owner.await_menu()


def held_button(owner: Owner, board: EmulatedBoard) -> None:
    """the button, held at power-up, gives the sign and the REPL"""
    board.cut()
    board.press(4000)
    owner.hear("(?s)The button was held.*>>> ")
    if owner.picture()[6] != "....GGGG":
        owner.fail("The panel does not show the prompt.")
    board.type(b"app.run()\r")
    owner.await_menu()


def hang(owner: Owner, board: EmulatedBoard) -> None:
    """the watchdog ends a hang, and the crash is on record"""
    owner.ask("drill hang")
    board.wait(10_000)
    if [cause for _, cause in board.resets] != ["watchdog"]:
        owner.fail(f"The resets were {board.resets}.")
    owner.ask("crash", "crash: .*the watchdog reset the board")


def prove(board: EmulatedBoard) -> None:
    """`board` is in the menu with no game to resume, and is left so."""
    for mishap in (deaf_host, uart_console, editor, held_button, hang):
        del board.usb[:]
        mishap(Owner(board, board.usb), board)
        print(mishap.__doc__, flush=True)
    del board.usb[:]
