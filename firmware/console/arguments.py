"""Reads what follows a typed command."""


def split(text: str) -> tuple[str, str]:
    word, _, rest = text.strip().partition(" ")
    return word, rest.strip()


def number_in(text: str, what: str, low: int, high: int) -> int:
    if not (text.encode().isdigit() and len(text) < 10 and low <= int(text, 10) <= high):
        raise ValueError(f"{what} must be a number from {low} to {high}")
    return int(text, 10)
