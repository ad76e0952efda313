"""Where the firmware's files are on this computer."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIRMWARE = ROOT / "firmware"
BOOK = FIRMWARE / "ai" / "book.bin"


def start_script(name: str) -> Path:
    """The path of `boot.py` or `main.py`."""
    # A wheel keeps them inside this package, where no other program would import them.
    packaged = ROOT / "host_sim" / "start" / name
    return packaged if packaged.is_file() else ROOT / name
