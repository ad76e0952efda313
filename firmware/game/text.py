"""Unicode by the byte.

MicroPython keeps for good every character that `chr` makes or a loop over a string yields, so
doing either with a stranger's text would slowly fill the heap.
"""


def is_valid(text: str) -> bool:
    """MicroPython decodes surrogates, over-long forms and codes past U+10FFFF without complaint."""
    try:
        data = text.encode()
    except UnicodeError:
        return False
    if not data or max(data) < 0x80:  # every console line comes here, and most are ASCII
        return True
    lead = 0
    for byte in data:
        if byte == 0xC0 or byte == 0xC1 or byte > 0xF4:
            return False
        if byte < 0xA0 and lead == 0xE0 or byte >= 0xA0 and lead == 0xED:
            return False
        if byte < 0x90 and lead == 0xF0 or byte >= 0x90 and lead == 0xF4:
            return False
        lead = byte
    return True


def utf8(code: int) -> bytes:
    if code < 0x80:
        return bytes((code,))
    tail = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    lead = 0xFF80 >> tail & 0xFF | code >> 6 * tail
    return bytes([lead] + [0x80 | code >> 6 * n & 0x3F for n in range(tail - 1, -1, -1)])
