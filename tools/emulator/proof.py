"""`make emulate`: what an owner does, on the built UF2 and on the simulator, frame by frame."""

import argparse
import random
import sys
from pathlib import Path

from connect4.engine.kernels import speed_up
from connect4.install import manifest, program
from connect4.install.errors import exit_code
from connect4.install.image import Image
from host_sim.board import Board
from host_sim.parts import Frame
from host_sim.runtime import load_pure
from tools.emulator import board as emulated
from tools.emulator import compare, installs, mishaps
from tools.emulator.board import EmulatedBoard
from tools.emulator.owner import Owner
from tools.emulator.pico import EmulatorError

_DEMO_MOVES = 8


def menu(owner: Owner, options: argparse.Namespace) -> None:
    """power-up and the menu"""
    owner.await_menu()
    for step, entry in ((1, "two players"), (-1, "play the computer")):
        owner.board.turn(step)
        owner.hear("menu: " + entry)


def opening(owner: Owner, options: argparse.Namespace) -> None:
    """three moves against the computer"""
    owner.ask(f"set level {options.level}")
    owner.ask(f"seed {options.seed}")
    owner.board.press()
    owner.hear(rf"computer \({options.level}\) plays red")
    owner.board.wait(1200)  # the level's dots
    for column in random.Random(options.seed).sample(range(7), 3):
        owner.drop(column)
        owner.await_reply()


def power_cut(owner: Owner, options: argparse.Namespace) -> None:
    """a power cut, and resuming"""
    before = owner.board.frame
    owner.board.cut()
    owner.hear("menu: resume the game")
    owner.ask(f"seed {options.seed}")
    owner.board.wait(1600)  # one pulse
    owner.board.press()
    owner.await_turn()
    if owner.board.frame != before:
        owner.fail("The resumed game is not the one that was cut.")


def interrupt(owner: Owner, options: argparse.Namespace) -> None:
    """Ctrl-C, ten seconds at the REPL, and app.run()"""
    owner.board.type(b"\x03")
    owner.hear(r"(?s)`app.run\(\)` continues the game.*>>> ")
    owner.board.wait(10_000)  # longer than the watchdog's time
    owner.ask("len(app.games.get_state('knob')['moves'])", r"\n6\r\n>>> ")
    owner.ask("app.run()", r"app.run\(\)\r\n")
    owner.board.wait(300)
    for step, column in ((1, 5), (-1, 4)):
        owner.board.turn(step)
        owner.hear(f"select: column {column}")


def demo(owner: Owner, options: argparse.Namespace) -> None:
    """a minute's wait, the demo, and waking"""
    owner.hear("state: demo", within_ms=61_000)
    for _ in range(_DEMO_MOVES):
        owner.hear("demo: .* drops in column")
    owner.wait_until(lambda: owner.picture()[0].upper() == "...Y....", "the disc to land")
    owner.board.turn(1)
    owner.hear("menu: resume the game")
    owner.board.wait(1600)
    owner.board.press()
    owner.await_turn()


def finish(owner: Owner, options: argparse.Namespace) -> None:
    """the rest of the game, its result, and the menu"""
    owner.ask(f"seed {options.seed}")
    wishes = random.Random(options.seed)
    owner.drop(wishes.randrange(7))
    while owner.await_reply():
        owner.drop(wishes.randrange(7))
    owner.board.wait(100)
    owner.watch(6)
    owner.board.press()
    owner.hear("menu: play the computer")
    owner.board.wait(100)


def _borderless(frame: Frame) -> Frame:
    """The demo's running lights keep their own time, apart from its moves."""
    return tuple((0, 0, 0) if at // 8 == 1 or at % 8 == 7 else led for at, led in enumerate(frame))


def hold_against_simulator(board: EmulatedBoard, options: argparse.Namespace) -> None:
    said = bytearray()
    with Board(seed=options.seed, on_serial=said.extend, speed_up=speed_up) as simulated:
        owners = Owner(simulated, said), Owner(board, board.usb)
        for act in (menu, opening, power_cut, interrupt, demo, finish):
            print(f"{act.__doc__}: ", end="", flush=True)
            shown = []
            for owner in owners:
                act(owner, options)
                owner.check_log()
                frames = [frame for _, frame in owner.board.frames]
                shown.append(compare.pictures(map(_borderless, frames) if act is demo else frames))
                last = owner.board.frames[-1]
                owner.board.frames.clear()
                owner.board.frames.append(last)
            if difference := compare.difference(*shown):
                raise EmulatorError(difference)
            pulsing = sum(not picture.steady for picture in shown[1])
            print(f"{len(shown[1])} pictures agree, {pulsing} of them changing in brightness")


def check_other_lines(board: EmulatedBoard) -> None:
    if board.resets:
        raise EmulatorError(f"The board reset itself: {board.resets}")
    if not board.tones or board.tones[-1][1]:
        raise EmulatorError("The buzzer never sounded, or still does.")
    moves = [line for line in bytes(board.usb).splitlines() if b"game: move" in line]
    if moves != [line for line in bytes(board.uart).splitlines() if b"game: move" in line]:
        raise EmulatorError("UART0 and USB did not tell of the same moves.")
    print(f"UART0 told of the same {len(moves)} moves as USB; the buzzer sounded and is silent")


def play(stocks: list[Image], options: argparse.Namespace) -> None:
    with EmulatedBoard(emulated.game_image(options)) as board:
        hold_against_simulator(board, options)
        check_other_lines(board)
        mishaps.prove(board)


def import_all(stocks: list[Image], options: argparse.Namespace) -> None:
    sources = [path for path in manifest.shipped() if path.startswith("/firmware/")]
    modules = [path[1:-3].replace("/", ".") for path in sources if path.endswith(".py")]
    modules = [module.removesuffix(".__init__") for module in modules]
    for stock in stocks:
        with EmulatedBoard(program.linked(stock, options.rotary)) as board:
            owner = Owner(board, board.usb)
            owner.await_menu()
            board.type(b"\x03")
            owner.hear(">>> ")
            board.type(f"\x01print(len([__import__(m) for m in {modules}]), 'in')\x04".encode())
            owner.hear(f"OK{len(modules)} in")
            owner.check_log()
        print(f"{stock.model.name}: the menu shows, and all {len(modules)} modules are imported")


_PARTS = {"game": play, "imports": import_all, "installs": installs.prove}


def prove(options: argparse.Namespace) -> None:
    stocks = [emulated.stock_image(options.image)]
    if options.image_w or not options.image:
        stocks.append(emulated.stock_image(options.image_w, "pico-w"))
    if options.image_2 or not options.image:
        stocks.append(emulated.stock_image(options.image_2, "pico2"))
    if not options.image:
        stocks.append(emulated.stock_image(None, "pico2-w"))
    for part in [options.part] if options.part else _PARTS:
        _PARTS[part](stocks, options)
    print("All passed.")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make emulate", description=__doc__)
    parser.add_argument("part", nargs="?", choices=_PARTS, help="only this (else all)")
    emulated.add_options(parser)
    parser.add_argument("--image-w", type=Path, help="the Pico W's UF2")
    parser.add_argument("--image-2", type=Path, help="the UF2 of a Pico 2 or 2 W")
    parser.add_argument("--seed", type=int, default=1, help="for both players' moves")
    parser.add_argument("--level", choices=load_pure("firmware.ai").LEVELS, default="perfect")
    options = parser.parse_args(argv)
    return exit_code(lambda: prove(options))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
