"""Frames of the simulator as images."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from host_sim.frames import as_seen
from host_sim.parts import Frame

_PANEL = (16, 16, 20)
_UNLIT = (40, 40, 46)
_PAGE = (246, 246, 246)
_CAPTION_HEIGHT = 26


def panel(frame: Frame, pitch: int) -> Image.Image:
    margin, gap = pitch // 3, max(2, pitch // 6)
    side = 8 * pitch + 2 * margin
    image = Image.new("RGB", (side, side), _PANEL)
    pen = ImageDraw.Draw(image)
    for at, colour in enumerate(frame):
        x, y = margin + at % 8 * pitch + gap // 2, margin + at // 8 * pitch + gap // 2
        box = (x, y, x + pitch - gap - 1, y + pitch - gap - 1)
        pen.rounded_rectangle(box, pitch // 4, as_seen(colour) if any(colour) else _UNLIT)
    return image


def save_sheet(path: Path, shots: list[tuple[str, Frame]], across: int = 5) -> None:
    panels = [panel(frame, 16) for _, frame in shots]
    width, height = panels[0].width + 16, panels[0].height + 8 + _CAPTION_HEIGHT
    size = (width * min(across, len(shots)), height * -(-len(shots) // across))
    sheet = Image.new("RGB", size, _PAGE)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for number, (caption, _) in enumerate(shots):
        x, y = number % across * width, number // across * height
        sheet.paste(panels[number], (x + 8, y + 8))
        pen.text((x + width // 2, y + height - 13), caption, (20, 20, 20), font, "mm")
    sheet.quantize(128).save(path, optimize=True)


def save_animation(path: Path, timed: list[tuple[float, Frame]]) -> None:
    """GIF counts in hundredths of a second, and browsers slow down a frame of under two."""
    kept = [timed[0]]
    for ms, frame in timed[1:]:
        if ms - kept[-1][0] < 30:
            kept[-1] = (kept[-1][0], frame)
        else:
            kept.append((ms, frame))
    lengths = [round(b[0] - a[0], -1) for a, b in zip(kept, kept[1:], strict=False)] + [300]
    first, *rest = (panel(frame, 30) for _, frame in kept)
    first.save(path, save_all=True, append_images=rest, duration=lengths, loop=0, optimize=True)
