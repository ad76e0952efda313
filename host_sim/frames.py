"""A frame as text, and what it draws from the supply."""

from host_sim.parts import Colour, Frame


def letter(colour: Colour, brightest: int) -> str:
    """Y and R for the players' discs, B blue, G green, W white; lower case when dimmed."""
    red, green, blue = colour
    if not any(colour):
        return "."
    if not blue:
        name = "G" if not red else "Y" if green else "R"
    else:  # the colour-blind palette's second player is sky blue
        name = "W" if red else "R" if green else "B"
    return name if name == "W" or max(colour) * 2 >= brightest else name.lower()


def letters(frame: Frame, width: int = 8) -> str:
    """A line for each row. Dimmed means under half the drive of the frame's brightest channel."""
    brightest = max(map(max, frame))
    text = "".join(letter(colour, brightest) for colour in frame)
    return "\n".join(text[at : at + width] for at in range(0, len(text), width))


def show(frame: Frame, width: int = 8) -> str:
    """As the `show` step prints it, where all that is lit and no disc is B."""
    return letters(frame, width).translate(str.maketrans("bGgW", "BBBB"))


def rgb_line(frame: Frame) -> str:
    return "rgb " + " ".join(bytes(colour).hex().upper() for colour in frame)


def milliamps(frame: Frame) -> float:
    """1 mA for each LED, and 55 mA for one at full white, in proportion."""
    return len(frame) + 55 * sum(map(sum, frame)) / 765


def as_seen(colour: Colour) -> Colour:
    """The screen colour that looks like an LED at this drive: a fifth of full is already bright."""
    peak = max(colour)
    gain = min(1.0, (peak / 56) ** 0.45) * 255 / peak if peak else 0
    red, green, blue = (round(channel * gain) for channel in colour)
    if blue and not red and not green:  # a screen's pure blue is far darker than an LED's
        red, green = blue // 8, blue // 4
    return (red, min(255, green * 6 // 5) if red and not blue else green, blue)
