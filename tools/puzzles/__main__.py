"""`make puzzles`: find the puzzles again, and have the referee check every line of each."""

import argparse
import sys
from typing import Any

from connect4.puzzles import Puzzle, read_all
from tools.book.referee import Referee
from tools.native.compiler import CompilerError
from tools.native.engines import native_engine
from tools.puzzles import file
from tools.puzzles.check import faults
from tools.puzzles.find import find, shape


def _all_faults(engine: Any, puzzles: list[Puzzle]) -> list[str]:
    referee = Referee()
    found = [fault for puzzle in puzzles for fault in faults(engine, referee, *puzzle)]
    if not found and len({shape(moves) for moves, _ in puzzles}) < len(puzzles):
        found.append("Two puzzles are the same position, or mirror images.")
    return found


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="make puzzles", description=__doc__)
    parser.add_argument("--check", action="store_true", help="only check the present puzzles")
    options = parser.parse_args(argv)
    try:
        engine = native_engine()
        puzzles = read_all() if options.check else find(engine)
        print(f"{len(puzzles)} puzzles. Checking each.", flush=True)
        if wrong := _all_faults(engine, puzzles):
            print("\n".join(wrong), file=sys.stderr)
            return 1
        print("The referee agrees with every puzzle, and with every answer in it.")
        if not options.check:
            file.PATH.write_text(file.source(puzzles), "utf-8", newline="\n")
    except (CompilerError, OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
