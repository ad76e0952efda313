"""What only a settings.json with other characters than ASCII needs."""

# Curly double quotes become 1, single ones 2, and odd spaces plain ones. 3 fills up a quote.
_STAND_INS = (
    (b"\1\3\3", "\u201c \u201d \u201e \u00ab \u00bb"),
    (b"\2\3\3", "\u2018 \u2019 \u201a"),
    (b"   ", "\ufeff \u00a0 \u2002 \u2003 \u2009 \u200b \u202f \u3000"),
)
_BY_CODE = {ord(each): new[0] for new, old in _STAND_INS for each in old.split(" ")}
_WINDOWS_1252 = {0x84: 1, 0x93: 1, 0x94: 1, 0x91: 2, 0x92: 2, 0xA0: 32}


def unit_of(head: bytes) -> bytes:
    """How a file of UTF-16 or UTF-32 that starts so writes a question mark."""
    zeros = b"\0\0\0" if b"\0\0" in head else b"\0"
    return zeros + b"?" if head[:1] in (b"\0", b"\xfe") else b"?" + zeros


def narrow(data: bytes, unit: bytes) -> bytes:
    """One byte for each code unit, with quotes and spaces as their stand-ins."""
    width = len(unit)
    if width > 1:
        order = "big" if unit[0] == 0 else "little"
        units = range(0, len(data) - width + 1, width)
        codes = (int.from_bytes(data[at : at + width], order) for at in units)
        return bytes(code if code < 128 else _BY_CODE.get(code, 63) for code in codes)
    for stand_in, characters in _STAND_INS:
        for character in characters.encode().split(b" "):
            data = data.replace(character, stand_in[: len(character)])
    # In UTF-8 these bytes never follow an ASCII one.
    result, last = bytearray(data), 0
    for at, byte in enumerate(data):
        if last < 128 and byte in _WINDOWS_1252:
            result[at] = byte = _WINDOWS_1252[byte]
        last = byte
    return bytes(result)
