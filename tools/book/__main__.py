"""`make book`: rebuild the opening book, and have other solvers check all of it."""

import argparse
import sys
from pathlib import Path

from host_sim import paths
from tools.book import build, file
from tools.book.check import disputes
from tools.book.positions import SIZES
from tools.native.compiler import CompilerError


def _say(line: str) -> None:
    print(line, flush=True)


def _faults(path: Path) -> list[str]:
    if pages := file.damaged_pages(path.read_bytes()):
        return [f"{path} is damaged at page {pages[0]}, or is no book of this version."]
    faults = []
    for size in SIZES:
        _say(f"{size}: checking")
        faults += disputes(path, size)
    return faults


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.book", description=__doc__)
    parser.add_argument("--book", type=Path, default=paths.BOOK, help="the file to write or check")
    parser.add_argument("--check", action="store_true", help="only check the book that is there")
    parser.add_argument(
        "--notes",
        type=Path,
        default=paths.ROOT / "build" / "book",
        help="the folder that keeps solved positions between runs",
    )
    options = parser.parse_args(argv)
    try:
        draft = options.book
        if not options.check:
            draft = options.notes / "draft.bin"
            build.write_book(draft, options.notes, _say)
        if faults := _faults(draft):
            print("\n".join(faults), file=sys.stderr)
            return 1
        _say(f"The referees agree with all {draft.stat().st_size:,} bytes.")
        if not options.check:
            options.book.write_bytes(draft.read_bytes())
    except (CompilerError, OSError, build.TooLarge) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
