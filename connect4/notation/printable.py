"""Other people's text, made safe for a terminal."""


def printable(line: str) -> str:
    """What would break the line, move the cursor or turn the text round is spelt as an escape."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def printable_lines(text: str) -> str:
    return "\n".join(printable(line.expandtabs()) for line in text.split("\n"))
