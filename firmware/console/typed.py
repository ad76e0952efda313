"""What the groups of commands share."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.service.service import Service


class Group:
    """Each public method is the command of its name."""

    def __init__(self, service: "Service") -> None:
        self._service = service


def split(text: str) -> tuple[str, str]:
    word, _, rest = text.strip().partition(" ")
    return word, rest.strip()


def number(text: str, what: str, low: int, high: int) -> int:
    if not (text.encode().isdigit() and len(text) < 10 and low <= int(text, 10) <= high):
        raise ValueError(f"{what} must be a number from {low} to {high}")
    return int(text, 10)
