"""`make book`: rebuild the opening book, and have the referee check every entry."""

import argparse
import sys
from pathlib import Path

from host_sim import paths
from tools.book import file
from tools.book.check import wrong_entries
from tools.book.walk import Walk
from tools.native.compiler import CompilerError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.book", description=__doc__)
    parser.add_argument("--book", type=Path, default=paths.BOOK, help="the file to write or check")
    parser.add_argument("--check", action="store_true", help="only check the book that is there")
    options = parser.parse_args(argv)
    try:
        if options.check:
            book = options.book.read_bytes()
        else:
            book = file.encode(Walk().run(lambda line: print(line, flush=True)))
        replies = dict(file.decode(book[: len(book) // 8 * 8]))
        if file.encode(replies) != book:
            print(f"{options.book} is damaged, or is no book of this version.", file=sys.stderr)
            return 1
        print(f"{len(replies):,} entries, {len(book):,} bytes. Checking each.", flush=True)
        if wrong := wrong_entries(replies):
            print("\n".join(wrong), file=sys.stderr)
            return 1
        print("The referee agrees with every entry.")
        if not options.check:
            options.book.write_bytes(book)
    except (CompilerError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
