"""The two signs that stay on the panel when the game is not running."""

from firmware.display.canvas import GREEN, RED, SIZE, Canvas


def prompt(canvas: Canvas) -> None:
    """A green >_ : the game was skipped, and the REPL is waiting."""
    for step in range(3):
        canvas.dot(step, 1 + step, GREEN)
        canvas.dot(step, 5 - step, GREEN)
    canvas.rect(4, 6, 4, 1, GREEN)


def error(canvas: Canvas) -> None:
    """A red cross, which no wiring order can disguise."""
    for step in range(SIZE):
        canvas.dot(step, step, RED)
        canvas.dot(step, SIZE - 1 - step, RED)
