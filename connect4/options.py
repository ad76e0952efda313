"""The values that options take, each as a `type` for argparse."""

import math
import re
from argparse import ArgumentParser, ArgumentTypeError
from decimal import Decimal
from pathlib import Path

from connect4.notation.position import check_size
from host_sim.wiring import Wiring


def add_rotary(parser: ArgumentParser) -> None:
    purpose = "a copy of micropython-rotary (default: downloaded)"
    parser.add_argument("--rotary", type=Path, metavar="DIR", help=purpose)


def file(text: str) -> Path:
    path = Path(text).expanduser()
    if not path.is_file():
        raise ArgumentTypeError(f"there is no file {text}")
    return path


def wiring(text: str) -> Wiring:
    try:
        return Wiring.parse(text)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None


def http_port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65536):
        raise ArgumentTypeError(
            f"{text!r} is no HTTP port from 0 to 65535; a board's port goes after --serial"
        )
    return int(text)


def origin(text: str) -> str:
    plain = text.lower().removesuffix("/")
    if not re.fullmatch(r"https?://[\w.:\[\]-]+", plain):
        raise ArgumentTypeError(f"{text!r} is no origin such as http://localhost:3000")
    return plain


def seconds(text: str) -> float:
    try:
        number = float(text.strip().removesuffix("s"))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a time in seconds, such as 2 or 0.5")
    return number


def size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,3})\s*[xX×*]\s*(\d{1,3})\s*", text)
    if not found:
        raise ArgumentTypeError(f"'{text}' is not columns by rows, such as 7x6")
    cols, rows = int(found[1]), int(found[2])
    try:
        check_size(cols, rows)
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    return cols, rows


def count(text: str) -> int:
    """A number as it is written: 2000000, 2,000,000, 2_000_000, 2e6, 2000k or 2M."""
    plain = re.sub(r"[,_ ](?=\d{3}(?!\d))", "", text.strip().lower())
    plain = plain.replace("k", "e3").replace("m", "e6")
    if re.fullmatch(r"\d{1,18}(\.\d+e\d\d?|e\d\d?)?", plain):
        number = Decimal(plain)
        if number >= 1 and number == int(number):
            return int(number)
    raise ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
