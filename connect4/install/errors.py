"""Failures that the person at the keyboard can mend."""

import argparse
import sys
from collections.abc import Callable


class InstallError(Exception):
    """Says what is wrong and what to do about it."""


def exit_code(job: Callable[[], object]) -> int:
    """Run a command's work, and report such a failure without a traceback."""
    try:
        job()
    except InstallError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. Run the same command again to finish.", file=sys.stderr)
        return 130
    return 0


def command(work: Callable[[argparse.Namespace], None]) -> Callable[[argparse.Namespace], int]:
    return lambda options: exit_code(lambda: work(options))
